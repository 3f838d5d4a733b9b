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

  - interval: 1m
    input_series:
      - {series: 'shortlink_clock_skew_seconds{instance="sick"}', values: '-3600x30'}
      - {series: 'shortlink_clock_skew_seconds{instance="well"}', values: 0.2x30}
    alert_rule_test:
      - alertname: ShortlinkClockSkewed
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: warning}
            exp_annotations:
              summary: The clocks of sick and its store differ
              description: The node goes by the store's clock. If all nodes report this, that is the wrong one.

  - interval: 1m
    input_series:
      - {series: 'shortlink_condition{instance="sick",name="writes_failing"}', values: 1x30}
      - {series: 'shortlink_condition{instance="well",name="writes_failing"}', values: 0x19 1 0x9}
    alert_rule_test:
      - alertname: ShortlinkWritesFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: critical, name: writes_failing}
            exp_annotations:
              summary: The store takes no writes from sick
              description: It is read-only, locked or out of room. The error log has the cause.

  - interval: 1m
    input_series:
      - {series: 'shortlink_condition{instance="sick",name="server_down"}', values: 1x30}
      - {series: 'shortlink_condition{instance="well",name="server_down"}', values: 0x19 1 0x9}
    alert_rule_test:
      - alertname: ShortlinkStoreServerDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: warning, name: server_down}
            exp_annotations:
              summary: sick cannot use one of the store's servers
              description: The next failure may be an outage. The error log names the server.

  - interval: 1m
    input_series:
      - {series: 'shortlink_condition{instance="sick",name="replica_down"}', values: 1x30}
      - {series: 'shortlink_condition{instance="well",name="replica_down"}', values: 0x19 1 0x9}
    alert_rule_test:
      - alertname: ShortlinkReplicaDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: warning, name: replica_down}
            exp_annotations:
              summary: sick cannot use its replica
              description: The primary takes all its lookups.

  - interval: 1m
    input_series:
      - {series: 'shortlink_condition{instance="sick",name="redis_unwritable"}', values: 1x30}
      - {series: 'shortlink_condition{instance="well",name="redis_unwritable"}', values: 0x19 1 0x9}
    alert_rule_test:
      - alertname: ShortlinkRedisUnwritable
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: warning, name: redis_unwritable}
            exp_annotations:
              summary: Redis takes no writes from sick
              description: It has been made a replica, or is out of memory. The error log has its answer.

  - interval: 1m
    input_series:
      - {series: 'shortlink_condition{instance="sick",name="sentinels_down"}', values: 1x30}
      - {series: 'shortlink_condition{instance="well",name="sentinels_down"}', values: 0x19 1 0x9}
    alert_rule_test:
      - alertname: ShortlinkSentinelsDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: warning, name: sentinels_down}
            exp_annotations:
              summary: sick reaches no Sentinel
              description: It keeps the last master, and would not learn of a new one.

  - interval: 1m
    input_series:
      - {series: 'shortlink_condition{instance="sick",name="state_path_unwritable"}', values: 1x30}
      - {series: 'shortlink_condition{instance="well",name="state_path_unwritable"}', values: 0x19 1 0x9}
    alert_rule_test:
      - alertname: ShortlinkStatePathUnwritable
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: warning, name: state_path_unwritable}
            exp_annotations:
              summary: sick cannot write to its state path
              description: The folder is full, read-only or gone, so clicks cannot be kept.

  - interval: 1m
    input_series:
      - {series: 'shortlink_condition{instance="sick",name="uploads_failing"}', values: 1x30}
      - {series: 'shortlink_condition{instance="well",name="uploads_failing"}', values: 0x19 1 0x9}
    alert_rule_test:
      - alertname: ShortlinkClicksStuck
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: warning, name: uploads_failing}
            exp_annotations:
              summary: sick cannot store its clicks
              description: They wait in the spool until that is full. The error log has the cause.

  - interval: 1m
    input_series:
      - {series: 'shortlink_api_requests_total{instance="sick",route="v1/links",status="503"}', values: 0+5x30}
      - {series: 'shortlink_api_requests_total{instance="sick",route="v1/links",status="201"}', values: 0+100x30}
      - {series: 'shortlink_api_requests_total{instance="well",route="v1/links",status="503"}', values: 0+5x30}
      - {series: 'shortlink_api_requests_total{instance="well",route="v1/links",status="201"}', values: 0+1000x30}
    alert_rule_test:
      - alertname: ShortlinkApiFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: critical}
            exp_annotations:
              summary: Over 1% of the API calls to sick fail
              description: They get a status of 500 or above. The error log has the causes.

  - interval: 1m
    input_series:
      - {series: 'shortlink_store_failovers_total{instance="sick"}', values: 0+1x30}
      - {series: 'shortlink_store_failovers_total{instance="well"}', values: 0x10 1x3 2x15}
    alert_rule_test:
      - alertname: ShortlinkFailoversRepeating
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: warning}
            exp_annotations:
              summary: sick keeps changing between the store's servers
              description: One of them comes and goes. The error log names it.

  - interval: 1m
    input_series:
      - {series: 'shortlink_condition{instance="sick",name="copy_failing"}', values: 1x30}
      - {series: 'shortlink_condition{instance="well",name="copy_failing"}', values: 0x19 1 0x9}
    alert_rule_test:
      - alertname: ShortlinkCopyFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: warning, name: copy_failing}
            exp_annotations:
              summary: sick cannot write its copy of the links
              description: The copy falls behind, so an outage would cost more links. The error log has the cause.

  - interval: 1m
    input_series:
      - {series: 'shortlink_copy_on{instance="sick"}', values: 1x40}
      - {series: 'shortlink_copy_complete{instance="sick"}', values: 0x40}
      - {series: 'shortlink_copy_on{instance="well"}', values: 1x40}
      - {series: 'shortlink_copy_complete{instance="well"}', values: 0x10 1x29}
      - {series: 'shortlink_copy_on{instance="without"}', values: 0x40}
      - {series: 'shortlink_copy_complete{instance="without"}', values: 0x40}
    alert_rule_test:
      - alertname: ShortlinkCopyIncomplete
        eval_time: 40m
        exp_alerts:
          - exp_labels: {instance: sick, severity: warning}
            exp_annotations:
              summary: sick lacks links in its copy
              description: They would get 503 in an outage. The copy is full, or is still being fetched.

  - interval: 1m
    input_series:
      - {series: 'shortlink_nodes{instance="sick",status="lost"}', values: 1x30}
      - {series: 'shortlink_nodes{instance="well",status="lost"}', values: 0x19 1 0x9}
    alert_rule_test:
      - alertname: ShortlinkNodesLost
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: warning, status: lost}
            exp_annotations:
              summary: sick lists nodes that no longer report
              description: They may serve links that were taken down. shortlinkctl nodes names them; delete those that are gone.

  - interval: 1m
    input_series:
      - {series: 'shortlink_nodes{instance="sick",status="behind"}', values: 1x30}
      - {series: 'shortlink_nodes{instance="well",status="behind"}', values: 0x19 1 0x9}
    alert_rule_test:
      - alertname: ShortlinkNodesBehind
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: sick, severity: warning, status: behind}
            exp_annotations:
              summary: sick lists nodes that lack changes
              description: They report, but edits reach them late. shortlinkctl nodes names them.

  - interval: 1m
    input_series:
      - {series: 'shortlink_webhook_delay_seconds{instance="sick"}', values: 0+60x30}
      - {series: 'shortlink_webhook_delay_seconds{instance="well"}', values: 0x14 0+60x15}
    alert_rule_test:
      - alertname: ShortlinkWebhookBehind
        eval_time: 25m
        exp_alerts:
          - exp_labels: {instance: sick, severity: warning}
            exp_annotations:
              summary: sick has messages that have waited for a webhook for over 15 minutes
              description: They are dropped after 30 days. shortlinkctl webhook list shows each receiver's last result.
