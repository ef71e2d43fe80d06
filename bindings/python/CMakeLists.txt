# pip runs this, by way of pyproject.toml. A wheel holds no links, so the library has a plain name.
set_property(TARGET gridwave-shared PROPERTY VERSION)
set_property(TARGET gridwave-shared PROPERTY SOVERSION)
set_property(TARGET gridwave-shared PROPERTY EXCLUDE_FROM_ALL OFF)
install(TARGETS gridwave-shared LIBRARY DESTINATION gridwave RUNTIME DESTINATION gridwave)
