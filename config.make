# Read by nginx's ./configure after it has written its Makefile. nginx's macros and include folders are passed on,
# since they decide how its structs are laid out; its other C flags are not.
cat <<END >>"$NGX_MAKEFILE"

$NGX_OBJS/ngx_http_shortlink_module$ngx_modext: shortlink_libraries

.PHONY: shortlink_libraries
shortlink_libraries: \$(CORE_DEPS)
	cmake -S "$ngx_addon_dir" -B $NGX_OBJS/shortlink -DSHORTLINK_TESTS=OFF \\
		-DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 \\
		-DNGINX_SOURCE_DIR="\$(CURDIR)" -DNGINX_BUILD_DIR="\$(abspath $NGX_OBJS)" \\
		-DNGINX_OTHER_INCLUDE_DIRS="\$(abspath \$(filter-out -I,\$(CORE_INCS)))" \\
		-DNGINX_FLAGS="\$(filter -D_% -DNGX_% -I/%,\$(CFLAGS))"
	+cmake --build $NGX_OBJS/shortlink --target shortlink_nginx
END
