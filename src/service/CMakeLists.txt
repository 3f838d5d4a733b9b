add_layer(service USES copy origin redis transfer LIBRARIES date-tz)
# As Debian's libdate-tz was built: it reads the system's zone data.
target_compile_definitions(shortlink_service PRIVATE USE_OS_TZDB=1)
