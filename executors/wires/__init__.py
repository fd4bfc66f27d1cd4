"""One module for each wire protocol. Importing one imports its SDK, which takes seconds."""
