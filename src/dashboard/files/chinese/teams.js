// Phrases about teams, and about the links of a user or a team that is deleted.

export default {
  // Teams
  'Teams': '团队',
  'Team': '团队',
  'Team name': '团队名称',
  'Add a team': '添加团队',
  'Latin letters, digits and . _ - @ +. It cannot be changed later.':
    '可使用英文字母、数字和 . _ - @ +，创建后不能修改。',
  'Search teams': '搜索团队',
  'No team matches': '没有匹配的团队',
  'No teams yet': '还没有团队',
  'A team owns links, and its members share them.': '团队拥有链接，成员共同使用。',
  'An admin, or a team’s manager, can add you to one.': '管理员或团队的管理者可以将您加入团队。',
  'Your role': '您的角色',
  'Members': '成员',
  'No members yet.': '还没有成员。',
  'Those who are members through single sign-on are not listed.': '通过单点登录获得身份的成员不在此列。',
  'Viewer': '查看者',
  'Editor': '编辑者',
  'Manager': '管理者',
  'A viewer sees the team’s links. An editor also changes them. A manager also sets the members.':
    '查看者可查看团队的链接，编辑者还可修改链接，管理者还可管理成员。',
  'Add a member': '添加成员',
  'Add a member to {team}': '向 {team} 添加成员',
  'Change the role': '更改角色',
  'Role of {name} in {team}': '{name} 在 {team} 中的角色',
  'Remove': '移除',
  'Remove {name} from {team}?': '将 {name} 移出 {team}？',
  'Leave': '退出团队',
  'Leave {team}?': '退出 {team}？',
  'The team keeps all its links. Access to them ends at once.': '链接仍归团队所有，对这些链接的访问权限将立即终止。',

  // Deleting an owner
  '{name} has no links.': '{name} 没有链接。',
  '{name} has 1 link.': '{name} 有 1 个链接。',
  '{name} has {count} links.': '{name} 有 {count} 个链接。',
  'The links': '链接的处理方式',
  'Choose…': '请选择…',
  'Hand them over': '移交',
  'Delete them': '全部删除',
  'Keep them working, for only admins to manage': '保持可用，仅管理员可管理',
  'New owner': '新所有者',
  'A user or a team.': '用户或团队的名称。',
  'Links left: {count}': '剩余链接：{count}',
  'The links are blocked with their owner, and work again if you hand them over.':
    '这些链接随所有者一同被封禁，移交后将恢复可用。',
  'The members keep their accounts. The name can never be used again.': '成员的账号不受影响。此名称不能再次使用。',
  'The user’s keys are revoked. The name can never be used again.': '该用户的密钥将被吊销。此用户名不能再次使用。',
  'There is no such user': '没有此用户',
  'No links are left under this name.': '此名称下没有遗留的链接。',
  'This user was deleted, and has left links': '此用户已被删除，但留有链接',
  'If the user was blocked, so are the links, until you hand them over.':
    '如果该用户曾被封禁，这些链接在移交前也无法访问。',
};
