# nginx with ngx_shortlink, on port 8080. docs/installing.md lists the environment variables.

# Or trixie, for Debian 13.
ARG DEBIAN=bookworm

FROM debian:$DEBIAN-slim AS package
WORKDIR /build/source
COPY debian/control debian/
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get build-dep -y --no-install-recommends ./
COPY . .
# "noopt" builds several times faster, and runs slower.
ARG DEB_BUILD_OPTIONS=
RUN DEB_BUILD_OPTIONS="noautodbgsym $DEB_BUILD_OPTIONS" dpkg-buildpackage --build=binary --no-sign \
    && mkdir /package && mv ../*.deb /package/

# `docker build --target deb --output DIR .` writes the Debian package to DIR.
FROM scratch AS deb
COPY --from=package /package/ /

FROM debian:$DEBIAN-slim
COPY --from=package /package/ /tmp/package/
# The package makes an admin key, which every container of this image would share.
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends /tmp/package/*.deb ca-certificates curl passwd \
    && rm -rf /tmp/package /var/lib/apt/lists/* /etc/shortlink/admin.key \
    && groupadd --gid 10001 shortlink \
    && useradd --uid 10001 --gid 10001 --home-dir /var/lib/shortlink --shell /usr/sbin/nologin shortlink \
    && install -d -o shortlink -g shortlink /var/lib/shortlink
COPY conf/container/entrypoint /usr/local/bin/shortlink-entrypoint

USER 10001:10001
ENV SHORTLINK_API=http://127.0.0.1:8080/api/
VOLUME /var/lib/shortlink
EXPOSE 8080 9145
# After SIGTERM, nginx gives its workers only 1.5 s.
STOPSIGNAL SIGQUIT
HEALTHCHECK --interval=10s --timeout=3s CMD ["curl", "-fsS", "-o", "/dev/null", "http://127.0.0.1:9145/health"]
ENTRYPOINT ["shortlink-entrypoint"]
