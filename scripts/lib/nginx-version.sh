# shellcheck shell=bash
# Reads the output of `nginx -V`, which each function takes as its argument.

version_in() { [[ $1 =~ nginx\ version:\ nginx/([0-9.]+) ]] && echo "${BASH_REMATCH[1]}"; }

# One a line. xargs undoes the quoting, and runs nothing of it.
configure_arguments_in() { sed -n 's/^configure arguments://p' <<<"$1" | xargs -r printf '%s\n'; }

# The arguments that decide how nginx's structs are laid out. --with-compat makes that independent of its modules.
# The others name folders of the machine that built it, or libraries that only its own modules need.
layout_arguments_in() {
    local argument arguments compatible=false
    mapfile -t arguments < <(configure_arguments_in "$1")
    [[ " ${arguments[*]} " != *" --with-compat "* ]] || compatible=true
    for argument in "${arguments[@]}"; do
        case $argument in
        --with-cc-opt=*) echo "--with-cc-opt=$(tr -s ' ' '\n' <<<"${argument#*=}" | grep -E '^-D(_|NGX_)' | grep -v FORTIFY | xargs)" ;;
        --with-compat | --with-debug | --with-threads | --without-pcre* | --without-http_rewrite_module) echo "$argument" ;;
        --with-*=* | --with-*_perl_module | --with-*_xslt_module | --with-*_image_filter_module) ;;
        --with-* | --without-*) $compatible || echo "$argument" ;;
        esac
    done
}

# Directives that keep `nginx -t` out of the folders that were compiled in, which only root may write to.
temporary_paths_in() {
    local module
    echo "client_body_temp_path temporary;"
    for module in proxy fastcgi uwsgi scgi; do
        [[ $1 = *"--without-http_${module}_module"* ]] || echo "${module}_temp_path temporary;"
    done
}
