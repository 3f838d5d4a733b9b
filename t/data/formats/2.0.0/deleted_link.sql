INSERT INTO shortlink_links (namespace, code, state, url, owner, updated_at, forward_query, spent_clicks) VALUES ('default', 'kept', 2, '', 'admin', 1798600100, 32, 1);
INSERT INTO shortlink_deleted_links (namespace, code, owner, deleted_us, created_us, content) VALUES ('default', 'kept', 'admin', 1798600100000000, 1798600000000000,
 '{"code":"kept","created_us":"1798600000000000","creator":"ann","forward_query":"1","max_clicks":"5","namespace":"default","owner":"admin","spent_clicks":"1","state":"0","title":"Sale","updated_at":"1798600050","url":"https://example.com/new"}');
INSERT INTO shortlink_events (position, number, happened_at, type, actor, subject, changes, namespace, code) VALUES
 (1798600050000000, 1, 1798600050, 'link.updated', 'admin', 'default/kept', '{"url":{"from":"https://example.com/old","to":"https://example.com/new"}}', 'default', 'kept');
