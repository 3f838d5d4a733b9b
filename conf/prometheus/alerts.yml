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

      - alert: ShortlinkClockSkewed
        expr: abs(shortlink_clock_skew_seconds) > 5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The clocks of {{ $labels.instance }} and its store differ"
          description: The node goes by the store's clock. If all nodes report this, that is the wrong one.

      - alert: ShortlinkWritesFailing
        expr: shortlink_condition{name="writes_failing"} == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The store takes no writes from {{ $labels.instance }}"
          description: It is read-only, locked or out of room. The error log has the cause.

      - alert: ShortlinkStoreServerDown
        expr: shortlink_condition{name="server_down"} == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot use one of the store's servers"
          description: The next failure may be an outage. The error log names the server.

      - alert: ShortlinkReplicaDown
        expr: shortlink_condition{name="replica_down"} == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot use its replica"
          description: The primary takes all its lookups.

      - alert: ShortlinkRedisUnwritable
        expr: shortlink_condition{name="redis_unwritable"} == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Redis takes no writes from {{ $labels.instance }}"
          description: It has been made a replica, or is out of memory. The error log has its answer.

      - alert: ShortlinkSentinelsDown
        expr: shortlink_condition{name="sentinels_down"} == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} reaches no Sentinel"
          description: It keeps the last master, and would not learn of a new one.

      - alert: ShortlinkCopyFailing
        expr: shortlink_condition{name="copy_failing"} == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot write its copy of the links"
          description: The copy falls behind, so an outage would cost more links. The error log has the cause.

      - alert: ShortlinkCopyIncomplete
        expr: shortlink_copy_complete == 0 and shortlink_copy_on == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} lacks links in its copy"
          description: They would get 503 in an outage. The copy is full, or is still being fetched.

      - alert: ShortlinkStatePathUnwritable
        expr: shortlink_condition{name="state_path_unwritable"} == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot write to its state path"
          description: The folder is full, read-only or gone, so clicks cannot be kept.

      - alert: ShortlinkClicksStuck
        expr: shortlink_condition{name="uploads_failing"} == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot store its clicks"
          description: They wait in the spool until that is full. The error log has the cause.

      - alert: ShortlinkApiFailing
        expr: >-
          sum without (api, method, route, status) (rate(shortlink_api_requests_total{status=~"5.."}[5m]))
          / sum without (api, method, route, status) (rate(shortlink_api_requests_total[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Over 1% of the API calls to {{ $labels.instance }} fail"
          description: They get a status of 500 or above. The error log has the causes.

      - alert: ShortlinkFailoversRepeating
        expr: increase(shortlink_store_failovers_total[15m]) > 3
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps changing between the store's servers"
          description: One of them comes and goes. The error log names it.

      - alert: ShortlinkNodesLost
        expr: shortlink_nodes{status="lost"} > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} lists nodes that no longer report"
          description: They may serve links that were taken down. shortlinkctl nodes names them; delete those that are gone.

      - alert: ShortlinkNodesBehind
        expr: shortlink_nodes{status="behind"} > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} lists nodes that lack changes"
          description: They report, but edits reach them late. shortlinkctl nodes names them.

      - alert: ShortlinkWebhookBehind
        expr: shortlink_webhook_delay_seconds > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has messages that have waited for a webhook for over 15 minutes"
          description: They are dropped after 30 days. shortlinkctl webhook list shows each receiver's last result.
