// The API's refusals and warnings in English and in Chinese, by the names of docs/reasons.md.
import { formatNumber, formatTime } from './format.js';
import { language, t } from './language.js';

/** @type {Record<string, [string, string]>} `{field}` is the label of the input at fault. */
const sentences = {
  // Any field
  required: ['{field} is needed.', '{field}不能为空。'],
  unknown_field: ['The server does not know {field}.', '服务器无法识别{field}。'],
  given_twice: ['{field} is given twice.', '{field}重复出现。'],
  unchangeable: ['{field} can be set only for a new link.', '{field}只能在新建链接时设置。'],
  excluded_by: ['{field} cannot be used together with {other}.', '{field}不能与{other}同时使用。'],
  not_json: ['This is not valid JSON.', '内容不是有效的 JSON。'],
  not_text: ['{field} holds characters that are not text.', '{field}含有控制字符或乱码。'],
  wrong_type: ['{field} has the wrong kind of value.', '{field}的值类型不正确。'],
  too_long: ['{field} can have at most {limit} characters.', '{field}最多 {limit} 个字符。'],
  too_large: ['{field} can have at most {limit} bytes.', '{field}最多 {limit} 字节。'],
  list_size: ['{field} can have at most {limit} entries.', '{field}最多 {limit} 项。'],
  empty_item: ['{field} has an empty entry.', '{field}含有空项。'],
  out_of_range: ['{field} must be a whole number from {least} to {most}.', '{field}须为 {least} 至 {most} 的整数。'],
  not_a_choice: ['{field} must be one of {choices}.', '{field}须为以下之一：{choices}。'],
  not_a_time: ['{field} is not a time.', '{field}不是有效的时间。'],
  not_a_time_zone: ['{field} must be a zone such as Asia/Shanghai.', '{field}须为 Asia/Shanghai 这样的时区名。'],
  not_a_language: ['{field} must be a code such as zh or pt-BR.', '{field}须为 zh、pt-BR 这样的语言代码。'],
  not_a_country: ['{field} must be two letters, such as CN.', '{field}须为两个字母的代码，如 CN。'],
  not_an_address: ['{field} is not an IP address or a range.', '{field}不是有效的 IP 地址或地址段。'],
  not_after_start: ['{field} must come after the start.', '{field}须晚于开始时间。'],
  not_before_end: ['{field} must come before the end.', '{field}须早于结束时间。'],
  not_in_future: ['{field} must lie in the future.', '{field}须晚于当前时间。'],

  // Destinations
  zero_weights: ['At least one weight must be above 0.', '至少要有一个权重大于 0。'],
  not_a_url: ['{field} must be an address such as https://example.com/.', '{field}须为 https://example.com/ 这样的网址。'],
  not_a_web_url: ['{field} must start with http:// or https://.', '{field}须以 http:// 或 https:// 开头。'],
  invalid_port: ['{field} has an impossible port.', '{field}的端口号无效。'],
  scheme_not_allowed: ['{field} may use {allowed}, but not {scheme}.', '{field}不能使用 {scheme}，只允许 {allowed}。'],
  invalid_host: ['Browsers would not open the host “{host}”.', '浏览器无法打开主机“{host}”。'],
  domain_blocked: ['An admin has blocked the domain {domain}.', '域名 {domain} 已被管理员封禁。'],
  cycle: ['The link would lead in a circle, or through too many others.', '该链接会形成循环，或跳转层数过多。'],

  // Codes and links
  bad_character: ['A code cannot hold “{character}”.', '短码不能包含“{character}”。'],
  only_base62: ['A code can hold only A–Z, a–z and 0–9, not “{character}”.', '短码只能含字母和数字，不能含“{character}”。'],
  bad_segment: ['The code has a misplaced slash or dot.', '短码中的斜杠或点号位置不当。'],
  final_dot: ['A code cannot end in a dot.', '短码不能以点号结尾。'],
  invalid_path: ['No request can have this path.', '该路径无效，访客无法访问到它。'],
  reserved: ['The server keeps this code for itself.', '该短码为服务器保留字。'],
  taken_by_configuration: ['A link in the server’s configuration has it.', '服务器配置中的链接已使用该短码。'],
  shadowed: ['The server answers this address from {location}.', '该地址已由服务器的 {location} 处理。'],
  code_taken: ['Another link has it.', '已有其他链接使用它。'],
  code_was_deleted: ['A deleted link had it.', '已删除的链接使用过它。'],
  code_taken_down: ['An admin took down the link that had it.', '使用它的链接已被管理员下架。'],
  taken_down: ['An admin took this link down, and only an admin can undo that.', '该链接已被管理员下架，只有管理员可以恢复。'],
  not_deleted: ['This link is not deleted.', '该链接未被删除。'],
  nothing_kept: ['Nothing was kept of this link.', '该链接的内容未被保留。'],
  external_id_taken: ['Another link of this campaign has that external id.', '该活动中已有其他链接使用此外部编号。'],
  changed_since_read: ['Someone has changed this link meanwhile.', '该链接刚刚被他人修改。'],
  damaged: ['The stored link is damaged. Delete it, or have it repaired.', '存储的链接已损坏，请删除或修复。'],

  // Sheets
  unknown_encoding: [
    'The file is not UTF-8. Save it as UTF-8, or name its encoding, such as windows-1252 or gb18030.',
    '文件不是 UTF-8 编码。请另存为 UTF-8，或填写它的编码，如 gb18030。',
  ],
  too_many_rows: ['The file has too many rows. Use shortlinkctl.', '文件行数过多，请使用 shortlinkctl。'],
  no_such_column: ['No column is headed “{column}”.', '没有名为“{column}”的列。'],
  repeated_column: ['Two columns are headed “{column}”.', '有两列都名为“{column}”。'],
  no_url_column: ['No column of URLs was found.', '未找到网址列。'],
  no_header: ['The first row must hold headings.', '第一行须为表头。'],
  formula_error: ['A cell holds a formula’s error.', '单元格内是公式错误。'],
  rounded_number: ['The spreadsheet has rounded a long number.', '长数字已被电子表格舍入。'],
  repeated_id: ['An earlier row has this id with another destination.', '前面已有编号相同但目标网址不同的行。'],

  // Accounts
  password_length: ['A password has {least} to {most} characters.', '密码长度须为 {least} 至 {most} 个字符。'],
  invalid_key: ['A key has {least} to {most} visible characters.', '密钥须为 {least} 至 {most} 个可见字符。'],
  invalid_name: [
    'A name has up to {limit} ASCII letters, digits or ._-@+\', and starts with a letter or a digit.',
    '名称最多 {limit} 个字符，只能含英文字母、数字和 ._-@+\'，且须以字母或数字开头。',
  ],
  only_for_admins: ['Only an admin may do this.', '只有管理员可以执行此操作。'],
  built_in_admin: ['The user “admin” cannot be changed in this way.', '不能对用户“admin”执行此操作。'],
  outside_scope: ['Your key’s scope, “{scope}”, does not allow this.', '您的密钥权限范围（{scope}）不允许此操作。'],
  key_has_quota: ['A key with a quota cannot do this.', '设有配额的密钥不能执行此操作。'],
  key_expires: ['This would outlast your key, which ends {expires_at}.', '不能超出您的密钥有效期（{expires_at}）。'],
  not_your_team: ['You cannot act for “{name}”.', '您无权代表“{name}”操作。'],
  role_too_low: ['In {team} your role is {role}, and this needs {needed}.', '您在 {team} 中是{role}，此操作需要{needed}。'],
  no_such_user: ['There is no user “{name}”.', '用户“{name}”不存在。'],
  no_such_team: ['There is no team “{name}”.', '团队“{name}”不存在。'],
  no_such_owner: ['There is no user or team “{name}”.', '用户或团队“{name}”不存在。'],
  name_taken: ['A user or a team has this name.', '该名称已被用户或团队使用。'],
  name_was_deleted: ['A deleted user or team had this name.', '已删除的用户或团队使用过该名称。'],
  too_many_teams: ['A user can be in at most {limit} teams.', '每位用户最多加入 {limit} 个团队。'],
  too_many_keys: ['A user can have at most {limit} keys.', '每位用户最多拥有 {limit} 个密钥。'],
  has_links: ['Say where the links go. There are {links}.', '请指定这 {links} 个链接的去向。'],
  links_of_blocked_user: ['A blocked user’s links must be handed over or deleted.', '被封禁用户的链接须移交或删除。'],
  create_quota: ['The quota of {limit} new links is used up until {until}.', '{limit} 个新建链接的配额已用完，{until} 恢复。'],
  wrong_password: ['The password is wrong.', '密码不正确。'],
  key_expired: ['This key has expired.', '密钥已过期。'],
  banned: ['An admin has blocked this account or address.', '该账号或 IP 地址已被管理员封禁。'],
  taken: ['This key is in use.', '该密钥已被使用。'],
  unusable_name: ['Your single sign-on name cannot be used here.', '您的单点登录名称无法在此使用。'],
  other_user: ['This browser is now signed in as {user}.', '此浏览器现已登录为 {user}。'],
  blocks_own_address: ['This would block your own address.', '这会封禁您自己的 IP 地址。'],
  blocks_oneself: ['This would block your own account.', '这会封禁您自己的账号。'],

  // Warnings
  doubled_scheme: ['{field} starts with its scheme twice.', '{field}开头的协议重复了。'],
  unknown_suffix: ['“{host}” does not look like a site on the internet.', '“{host}”不像是互联网上的网站。'],
  expiry_in_past: ['{field} is in the past ({time}), so the link has expired.', '{field}（{time}）已过，链接已失效。'],
  rule_takes_everyone: [
    'Rule {rule} has no condition, so it takes every visitor. Nobody reaches a later rule or the destination.',
    '规则 {rule} 没有条件，会匹配所有访客，后续规则和目标网址都不会生效。',
  ],
  no_country_source: [
    'Rule {rule} never fits: the server does not know visitors’ countries without shortlink_country.',
    '规则 {rule} 永远不会匹配：服务器未配置 shortlink_country，无法得知访客所在的国家/地区。',
  ],
  unknown_viewer: ['“{viewer}” is no user or team, so it lets nobody in.', '“{viewer}”不是用户或团队，无人能凭此访问。'],
  kept_by_browsers: [
    'This was a permanent redirect. Browsers that have followed it may go to the old destination for {seconds} more.',
    '此链接原为永久跳转，访问过它的浏览器在 {seconds}内仍可能跳转到旧网址。',
  ],
};

/** @type {Record<string, string>} */
const chineseRoles = { viewer: '查看者', editor: '编辑者', manager: '管理者' };

/** @param {string} role */
const roleName = (role) => (language() === 'en' ? role : (chineseRoles[role] ?? role));

/** @type {Record<string, (value: any) => string>} For values that are not shown as they come. */
const formats = {
  time: formatTime,
  until: formatTime,
  expires_at: formatTime,
  role: roleName,
  needed: roleName,
  rule: (index) => String(index + 1),
  seconds: (seconds) => t('{count} min', { count: formatNumber(Math.ceil(seconds / 60)) }),
};

/** @param {unknown} value */
const plainly = (value) => (typeof value === 'number' ? formatNumber(value) : [value].flat().join(', '));

/**
 * Gives the API's English `detail` for a reason that is unknown here, or that comes without its values.
 * @param {{ reason?: string, field?: string, values?: Record<string, any>, detail: string }} problem
 * @param {(name: string) => string} [labelOf] What the page calls a field, if it has one of that name.
 */
export function sayReason({ reason = '', field = '', values = {}, detail }, labelOf = () => '') {
  /** @param {string} name */
  const named = (name) => (name ? `“${labelOf(name) || name}”` : t('This'));
  /** @type {Record<string, unknown>} */
  const all = { ...values, field: named(field), other: named(values.other ?? '') };
  const sentence = Object.hasOwn(sentences, reason) ? sentences[reason][language() === 'en' ? 0 : 1] : '';
  const marks = /\{(\w+)\}/g;
  if (!sentence || [...sentence.matchAll(marks)].some(([, name]) => (all[name] ?? null) === null)) {
    return field ? detail.replace(`"${field}"`, () => named(field)) : detail;
  }
  const text = sentence.replace(marks, (_, name) => (formats[name] ?? plainly)(all[name]));
  return values.suggestion ? `${text} ${t('Did you mean “{name}”?', { name: values.suggestion })}` : text;
}
