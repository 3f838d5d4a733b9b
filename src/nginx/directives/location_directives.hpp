// The directives that choose a location's handler, and those that locations inherit.
// While nginx parses; they throw ConfigError.
#pragma once

#include "nginx/conf/conf.hpp"

namespace shortlink::directive {

void redirect(ngx_conf_t* cf, LocationConf& conf);
void create(ngx_conf_t* cf, LocationConf& conf);
void api(ngx_conf_t* cf, LocationConf& conf);
void dashboard(ngx_conf_t* cf, LocationConf& conf);
void edges(ngx_conf_t* cf, LocationConf& conf);
void metrics(ngx_conf_t* cf, LocationConf& conf);
void health(ngx_conf_t* cf, LocationConf& conf);

void base_url(ngx_conf_t* cf, LocationConf& conf);
void space(ngx_conf_t* cf, LocationConf& conf);
void domain(ngx_conf_t* cf, LocationConf& conf);
void status(ngx_conf_t* cf, LocationConf& conf);
void generator(ngx_conf_t* cf, LocationConf& conf);
void code_length(ngx_conf_t* cf, LocationConf& conf);
void code_max_length(ngx_conf_t* cf, LocationConf& conf);
void code_charset(ngx_conf_t* cf, LocationConf& conf);
void code_alphabet(ngx_conf_t* cf, LocationConf& conf);
void ignore_case(ngx_conf_t* cf, LocationConf& conf);
void reserved(ngx_conf_t* cf, LocationConf& conf);
void url_max_length(ngx_conf_t* cf, LocationConf& conf);
void schemes(ngx_conf_t* cf, LocationConf& conf);
void clicks(ngx_conf_t* cf, LocationConf& conf);
void country(ngx_conf_t* cf, LocationConf& conf);
void viewer(ngx_conf_t* cf, LocationConf& conf);
void user(ngx_conf_t* cf, LocationConf& conf);
void limit(ngx_conf_t* cf, LocationConf& conf);
void anonymous(ngx_conf_t* cf, LocationConf& conf);
void unique_urls(ngx_conf_t* cf, LocationConf& conf);
void shlink_images(ngx_conf_t* cf, LocationConf& conf);
void cache_bypass(ngx_conf_t* cf, LocationConf& conf);
void cors(ngx_conf_t* cf, LocationConf& conf);

}  // namespace shortlink::directive
