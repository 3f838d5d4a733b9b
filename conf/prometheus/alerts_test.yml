# For `promtool test rules`. In each test the node "sick" must raise the alert, and the node "well" must not.

rule_files: [alerts.yml]

tests:
  - interval: 1m
    input_series:
      - {series: 'up{instance="sick",job="shortlink"}', values: 0x30}
      - {series: 'up{instance="well",job="shortlink"}', values: 1 1 0 1x27}
    alert_rule_test:
      - alertname: ShortlinkNodeDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: critical, job: shortlink}
            exp_annotations:
              summary: sick does not answer
              description: Prometheus cannot scrape this nginx.

  - interval: 1m
    input_series:
      - {series: 'shortlink_requests_total{instance="sick",result="unavailable",tier="none"}', values: 0+5x30}
      - {series: 'shortlink_requests_total{instance="sick",result="ok",tier="memory"}', values: 0+100x30}
      - {series: 'shortlink_requests_total{instance="well",result="unavailable",tier="none"}', values: 0+5x30}
      - {series: 'shortlink_requests_total{instance="well",result="ok",tier="memory"}', values: 0+1000x30}
    alert_rule_test:
      - alertname: ShortlinkRedirectsFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: critical}
            exp_annotations:
              summary: Over 1% of visitors to sick get 503
              description: Their links are not cached, and the store is unreachable or too slow.

  - interval: 1m
    input_series:
      - {series: 'shortlink_store_up{instance="sick"}', values: 0x30}
      - {series: 'shortlink_store_up{instance="well"}', values: 1x19 0 1x9}
    alert_rule_test:
      - alertname: ShortlinkStoreDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: critical}
            exp_annotations:
              summary: sick cannot reach the store
              description: It serves cached links until shortlink_stale runs out, and can make no new ones.

  - interval: 1m
    input_series:
      - {series: 'shortlink_poll_age_seconds{instance="sick"}', values: 60x30}
      - {series: 'shortlink_store_up{instance="sick"}', values: 1x30}
      - {series: 'shortlink_poll_age_seconds{instance="well"}', values: 0.1x30}
      - {series: 'shortlink_store_up{instance="well"}', values: 1x30}
    alert_rule_test:
      - alertname: ShortlinkChangeLogBehind
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: warning}
            exp_annotations:
              summary: sick is behind the change log
              description: Edits and deletions made on other nodes reach it late.

  - interval: 1m
    input_series:
      - {series: 'shortlink_redis_servers_down{instance="sick"}', values: 1x30}
      - {series: 'shortlink_redis_servers_down{instance="well"}', values: 0x30}
    alert_rule_test:
      - alertname: ShortlinkRedisDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: warning}
            exp_annotations:
              summary: sick cannot reach a Redis server
              description: The store takes that server's share of the lookups.

  - interval: 1m
    input_series:
      - {series: 'shortlink_overloads_total{instance="sick"}', values: 0+3x30}
      - {series: 'shortlink_overloads_total{instance="well"}', values: 7x30}
    alert_rule_test:
      - alertname: ShortlinkOverloaded
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: warning}
            exp_annotations:
              summary: sick refuses requests because a queue is full
              description: Look at the store's load, and at connections= in shortlink_mysql.

  - interval: 1m
    input_series:
      - {series: 'shortlink_lookup_duration_seconds_bucket{instance="sick",tier="store",le="0.1"}', values: 0+90x30}
      - {series: 'shortlink_lookup_duration_seconds_bucket{instance="sick",tier="store",le="1"}', values: 0+100x30}
      - {series: 'shortlink_lookup_duration_seconds_bucket{instance="sick",tier="store",le="+Inf"}', values: 0+100x30}
      - {series: 'shortlink_lookup_duration_seconds_bucket{instance="well",tier="store",le="0.1"}', values: 0+999x30}
      - {series: 'shortlink_lookup_duration_seconds_bucket{instance="well",tier="store",le="1"}', values: 0+1000x30}
      - {series: 'shortlink_lookup_duration_seconds_bucket{instance="well",tier="store",le="+Inf"}', values: 0+1000x30}
    alert_rule_test:
      - alertname: ShortlinkStoreSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: warning, tier: store}
            exp_annotations:
              summary: Lookups in the store are slow on sick
              description: More than 1% of them take over 250 ms.

  - interval: 1m
    input_series:
      - {series: 'shortlink_spool_bytes{instance="sick"}', values: 600x30}
      - {series: 'shortlink_spool_capacity_bytes{instance="sick"}', values: 1000x30}
      - {series: 'shortlink_spool_bytes{instance="well"}', values: 400x30}
      - {series: 'shortlink_spool_capacity_bytes{instance="well"}', values: 1000x30}
    alert_rule_test:
      - alertname: ShortlinkSpoolFilling
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: warning}
            exp_annotations:
              summary: The click spool of sick is over half full
              description: The store is not taking clicks fast enough. A full spool drops them.

  - interval: 1m
    input_series:
      - {series: 'shortlink_clicks_dropped_total{instance="sick",reason="spool_full"}', values: 0x15 9x15}
      - {series: 'shortlink_clicks_dropped_total{instance="well",reason="spool_full"}', values: 9x30}
    alert_rule_test:
      - alertname: ShortlinkClicksDropped
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: warning, reason: spool_full}
            exp_annotations:
              summary: sick has lost clicks (spool_full)
              description: Look at the disk under shortlink_state_path, and at the error log.
