# Alerts for ngx_shortlink. ShortlinkNodeDown expects the scrape job to be named "shortlink".

groups:
  - name: shortlink
    rules:
      - alert: ShortlinkNodeDown
        expr: up{job="shortlink"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer"
          description: Prometheus cannot scrape this nginx.

      - alert: ShortlinkRedirectsFailing
        expr: >-
          sum without (result, tier) (rate(shortlink_requests_total{result="unavailable"}[5m]))
          / sum without (result, tier) (rate(shortlink_requests_total[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Over 1% of visitors to {{ $labels.instance }} get 503"
          description: Their links are not cached, and the store is unreachable or too slow.

      - alert: ShortlinkStoreDown
        expr: shortlink_store_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach the store"
          description: It serves cached links until shortlink_stale runs out, and can make no new ones.

      - alert: ShortlinkChangeLogBehind
        expr: shortlink_poll_age_seconds > 30 and shortlink_store_up == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is behind the change log"
          description: Edits and deletions made on other nodes reach it late.

      - alert: ShortlinkRedisDown
        expr: shortlink_redis_servers_down > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot reach a Redis server"
          description: The store takes that server's share of the lookups.

      - alert: ShortlinkOverloaded
        expr: rate(shortlink_overloads_total[2m]) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} refuses requests because a queue is full"
          description: Look at the store's load, and at connections= in shortlink_mysql.

      - alert: ShortlinkStoreSlow
        expr: histogram_quantile(0.99, rate(shortlink_lookup_duration_seconds_bucket{tier="store"}[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Lookups in the store are slow on {{ $labels.instance }}"
          description: More than 1% of them take over 250 ms.

      - alert: ShortlinkSpoolFilling
        expr: shortlink_spool_bytes / shortlink_spool_capacity_bytes > 0.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The click spool of {{ $labels.instance }} is over half full"
          description: The store is not taking clicks fast enough. A full spool drops them.

      - alert: ShortlinkClicksDropped
        expr: increase(shortlink_clicks_dropped_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has lost clicks ({{ $labels.reason }})"
          description: Look at the disk under shortlink_state_path, and at the error log.
