# Read by nginx's ./configure after it has written its Makefile.
cat <<END >>"$NGX_MAKEFILE"

$NGX_OBJS/ngx_http_shortlink_module$ngx_modext: shortlink_libraries

.PHONY: shortlink_libraries
shortlink_libraries:
	cmake -S "$ngx_addon_dir" -B $NGX_OBJS/shortlink -DSHORTLINK_TESTS=OFF -DCMAKE_UNITY_BUILD=ON \\
		-DNGINX_SOURCE_DIR="\$(CURDIR)" -DNGINX_BUILD_DIR="\$(abspath $NGX_OBJS)"
	+cmake --build $NGX_OBJS/shortlink --target shortlink_nginx
END
