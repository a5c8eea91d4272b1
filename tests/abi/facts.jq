# From clang's syntax tree of the public headers: a line for each fact that programs depend on.

# Structs that may gain fields at their end: each `_desc`, and those that the library hands out
# singly, by pointer.
def can_grow:
  test("_desc$|^reel_(change|context|contributor|explanation|flush_report|manager_stats|notice|player_state)$");

def spelling: .type.qualType | gsub("\\((unnamed|anonymous)[^)]*\\)"; "(unnamed)");

def children($kind): .inner[]? | select(.kind == $kind);

def attributes: [.inner[]? | select(.kind | test("^(Aligned|Packed|MaxFieldAlignment)Attr$")) | " " + .kind] | add // "";

def record($name):
  [children("FieldDecl")] as $fields
  | "\(.tagUsed) \($name)\(attributes): " + if $name | can_grow then "can grow" else "\($fields | length) fields" end,
    ($fields | to_entries[] | "field \($name) \(.key) \(.value.name): \(.value | spelling + attributes)"),
    (children("RecordDecl") | select(.completeDefinition) | record($name + "." + (.name // "inner")));

def enumerators:
  foreach children("EnumConstantDecl") as $constant (-1;
    ([$constant | .. | objects | select(.kind == "ConstantExpr") | .value | tonumber][0] // . + 1);
    "constant \($constant.name): \(.)");

.inner[]
| if .kind == "EnumDecl" then enumerators | select(startswith("constant REEL_"))
  elif .name // "" | startswith("reel_") | not then empty
  elif .kind == "FunctionDecl" then "\(if .storageClass == "static" then "inline" else "function" end) \(.name): \(spelling)"
  elif .kind == "TypedefDecl" then "typedef \(.name): \(spelling)"
  elif .kind == "RecordDecl" and .completeDefinition then record(.name)
  else empty end
