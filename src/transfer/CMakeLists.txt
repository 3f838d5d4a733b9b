add_layer(transfer USES core LIBRARIES csv date-tz expat zip z)
# As Debian's libdate-tz was built: it reads the system's zone data.
target_compile_definitions(shortlink_transfer PRIVATE USE_OS_TZDB=1)
