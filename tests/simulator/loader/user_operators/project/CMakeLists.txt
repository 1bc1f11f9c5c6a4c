# A project in the style of the large operator libraries. Nothing runs this file; the loader only reads it.
target_compile_definitions(host PRIVATE PROJECT_LABEL="rows")
