/* Linked imports: a file is read as a document of its own, which then updates the import. */
#ifndef REEL_FORMATS_IMPORT_LINK_H
#define REEL_FORMATS_IMPORT_LINK_H

#include "formats/io/loader.h"

/* As reel_document_link, on the loader's document. With `may_be_offline`, a file that is missing or
 * broken is a warning and leaves the import empty. */
void reel_link_file(const reel_place *place, reel_import *import, const reel_import_desc *desc,
                    reel_source_role role, bool may_be_offline);

#endif
