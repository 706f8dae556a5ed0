# Simplified Chinese, by the English text in the templates. A test holds the two lists equal.

# Words that the platform's own values are shown as
content: 内容
structure: 结构
logic: 逻辑
engine: 引擎
examples: 样例
passed: 通过
failed: 失败
unchecked: 未检查
error: 错误
risk: 风险
note: 提示
queued: 排队中
running: 运行中
succeeded: 成功
delivered: 已交付
answered: 仅回答
draft: 草稿
archived: 已归档
saved: 已保存
proposed: 待采纳
awaiting confirmation: 待确认
awaiting approval: 待审批
unknown: 未知
cancelled: 已取消
rejected: 已驳回
expired: 已过期
void: 已失效
preview: 预览
create: 创建
overwrite: 覆盖
run: 运行
backfill: 补数
start: 启动
stop: 停止
apply: 执行建表
retire: 下线
hold: 紧急暂停
held: 已紧急暂停
transfer: 移交
rollback: 回滚
job: 作业
inspection: 巡检
operation: 操作
started: 已启动
paused: 已暂停
retired: 已下线
drift: 漂移
enabled: 已启用
disabled: 已停用
revoked: 已撤销
viewer: 查看者
author: 作者
approver: 审批人
admin: 管理员
agent: 智能体
query: 查询
write: 写入
ddl: DDL
sync: 同步
table: 表
view: 视图
document: 文档
input: 输入
target: 目标
column: 字段
join: 关联
filter: 过滤
grain: 粒度
one to one: 一对一
many to one: 多对一
one to many: 一对多
many to many: 多对多

# Every page
Skip to content: 跳到正文
Menu: 菜单
Workbench: 工作台
New conversation: 新对话
Conversations: 对话
All conversations: 全部对话
Artifacts: 产物
Approvals: 审批
Jobs: 作业
Sources: 数据源
Access: 权限
Sign in: 登录
Sign out: 退出
Theme: 主题
System theme: 跟随系统
Light: 浅色
Dark: 深色
Copy: 复制
Copied: 已复制
Copy the hash: 复制哈希
Next page: 下一页
More options: 更多选项
Name: 名称
State: 状态
Save: 保存
Edit: 编辑
Cancel: 取消
Screenshot of the page: 页面截图
Remove: 移除
none: 无
no rows: 没有行
the first {n} of {total}: 前 {n} 行，共 {total} 行
Nothing matches: 没有匹配的结果
Not allowed: 没有权限
Not found: 未找到
That did not work: 操作未成功
Back to the workbench: 返回工作台
The server did not answer. Nothing that you typed is lost; try again.: 服务器没有响应。你输入的内容仍在，请重试。
The workbench needs JavaScript; turn it on for this site.: 工作台需要 JavaScript，请为本站开启。
"Warehouse SQL from a model: checked, versioned, and published behind approvals.": 由模型编写的数仓 SQL：有检查，有版本，审批后才发布。
No token? Run `counterfoil open` where the server runs, for a link that signs you in, or ask an admin for one.: 没有令牌？在服务器上运行 `counterfoil open` 获取登录链接，或向管理员索取。

# Conversations
What SQL do you need?: 你需要什么 SQL？
What do you need?: 你需要什么？
What should change?: 要修改什么？
Say what should change: 说明要修改的地方
Describe the SQL that you need. Type @ for a table or document.: 描述你需要的 SQL。输入 @ 可引用表或文档。
Revising {name}, revision {n}: 正在修订 {name} 第 {n} 版
Tables and documents: 表和文档
Request: 请求
Agent: 智能体
Contract: 契约
May answer: 可以只回答
Must deliver: 必须交付
Enter sends; Shift+Enter starts a new line: Enter 发送，Shift+Enter 换行
Send: 发送
Earlier commands: 更早的指令
Begun: 开始于
No conversations yet: 还没有对话
Start one by describing the SQL that you need. Only you can see it.: 描述你需要的 SQL，即可开始对话。对话只有你自己可见。
Nothing is saved yet: 还没有保存任何产物
Ask for SQL, and it appears here as it is saved, with its checks.: 提出 SQL 需求后，保存的内容和检查结果会显示在这里。
You can read, but not ask: 你可以查看，但不能发送指令
Sending a command needs the author role. Ask an admin for it, or look at what others have made.: 发送指令需要作者角色。请向管理员申请，或先看看别人的产物。
Browse artifacts: 浏览产物
Checked: 有检查
Against your own table definitions, with rows that show each double count.: 依据你自己的表定义检查，并用具体数据指出重复计算。
Versioned: 有版本
Delivered means saved, as a revision with a hash. A message alone never counts.: 交付即已保存为带哈希的版本，只写在消息里的不算。
Approved: 有审批
A job runs the very bytes that a person approved.: 作业运行的 SQL 与审批通过的逐字节一致。
Another attempt: 再次尝试
Read: 已读取
Saved {name}, revision {n}: 已保存 {name} 第 {n} 版
"{n} error|{n} errors": "{n} 个错误"
"{n} risk|{n} risks": "{n} 个风险"
Sent back: 已退回
See the kept draft: 查看保留的草稿
working: 处理中
Reconnecting; the attempt goes on meanwhile.: 正在重新连接，本次尝试仍在进行。
Steps: 步骤
"{n} model call|{n} model calls": 调用模型 {n} 次
"{n} attempts": 尝试 {n} 次
The model left the risk {code} in place: 模型保留了风险 {code}
A question for you: 需要你回答
Your answer: 你的回答
Answer: 回答
Not delivered: 未交付
Cancelled: 已取消
Retry: 重试
Retry with the latest settings: 用最新设置重试
Approve the plan: 先批准计划
Approve the result: 先批准结果
Takes the model settings, prompt, skills and contract as they are now: 使用当前的模型设置、提示词、技能和契约
Each linked figure comes from a stored result. No check covers the words around it.: 带链接的数字均来自已保存的结果，其余文字未经检查。
Nothing was delivered, and no check covers this text.: 没有交付任何内容，这段文字也未经检查。

# Artifacts
In use: 使用中
Archived: 已归档
Archive: 归档
Bring back: 取消归档
Rename: 重命名
Nothing is archived: 没有已归档的产物
Archive an artifact under its Settings tab.: 可在产物的“设置”页签中归档。
Its revisions and jobs stay. The next export moves its file.: 其版本和作业保持不变。下次导出时会移动对应的文件。
It leaves lists, searches and exports. Its record stays whole, and you can bring it back.: 归档后不再出现在列表、搜索和导出中。其记录完整保留，可随时取消归档。
This artifact is archived. It cannot be revised or published until it is brought back.: 此产物已归档。取消归档之前，不能修改或发布。
revision {n}: 第 {n} 版
revision {n} of {total}: 第 {n} 版，共 {total} 版
by {name}: 由 {name} 编写
by an agent, for {name}: 由智能体为 {name} 编写
draft, not delivered: 草稿，未交付
This is an earlier revision.: 这是较早的版本。
Go to revision {n}: 转到第 {n} 版
SQL and checks: SQL 与检查
Lineage: 血缘
Examples: 样例
Changes: 变更
History: 历史
Revision: 版本
Author: 作者
Saved: 保存于
Kind: 类型
Updated: 更新于
Copy SQL: 复制 SQL
report: 报告
Report: 报告
Share: 分享
Keep to myself: 仅自己可见
Only you see this report: 此报告仅你可见
Once it is shared, anyone who may see its data can read it.: 分享后，有权查看其数据的人都能阅读。
The results behind it: 依据的结果
Does not prove that the words around a figure are true of it.: 不证明数字前后的文字与它相符。
Does not prove that the queries answer the question.: 不证明查询回答了问题。
Does not prove a cause.: 不证明因果关系。
Does not prove that the rows themselves are right.: 不证明数据本身正确。
Ask for a revision: 请求修订
Accept definition: 采纳定义
Every later check will trust this definition. Accept it?: 此后的所有检查都会信任这份定义。确定采纳吗？
Apply…: 执行建表…
Publish…: 发布…
Search names, SQL and requests: 搜索名称、SQL 和请求
Try fewer words, or the name of a table that it uses.: 试试更少的词，或它用到的表名。
No artifacts yet: 还没有产物
Ask for SQL in a conversation, or save your own to have it checked.: 在对话中提出 SQL 需求，或保存自己的 SQL 来接受检查。
Save SQL by hand: 手写 SQL
Check and save: 检查并保存
Check and save as revision {n}: 检查并保存为第 {n} 版
Your draft on revision {base}, kept because revision {n} came first: 你基于第 {base} 版的草稿；第 {n} 版先保存了，因此保留在此
Checks: 检查
Check again: 重新检查
Checked against: 检查依据
What was asked: 原始需求
line {n}: 第 {n} 行
"Try:": 建议：
Rows that show it: 可复现的数据
Keep as an example: 保留为样例
Does not prove that the SQL is right.: 不能证明 SQL 正确。
Does not prove that joins count once.: 不能证明关联没有重复计算。
Does not prove that keys hold in the data.: 不能证明键在实际数据中唯一。
Does not prove tomorrow's rows, or that this is what was meant.: 不能证明明天的数据同样正确，也不能证明这就是想要的结果。
data: 数据
Rehearsal: 预演
Rehearse: 预演
The rehearsal on which the job was published: 发布此作业时的预演
Compare with revision: 对比的版本
Compared with the live revision, on the same rows: 在相同数据上与线上版本对比
Compared with the other revision, on the same rows: 在相同数据上与另一版本对比
"A run for {bizdate}, into a private copy": "以 {bizdate} 运行，写入私有副本"
"A repeat of {bizdate}, which the table already holds": "重跑表中已有的 {bizdate}"
On the real rows: 在真实数据上
added: 新增
removed: 删除
changed: 修改
"{n:,} row added|{n:,} rows added": "新增 {n:,} 行"
"{n:,} row removed|{n:,} rows removed": "删除 {n:,} 行"
"{n:,} row changed|{n:,} rows changed": "修改 {n:,} 行"
No row differs.: 没有任何行不同。
A sample of the rows: 数据样例
Totals of the table: 全表合计
Totals of the rows that a run can touch: 单次运行可能涉及的行的合计
Sum: 总和
"Stored values that are like it:": 相近的已有值：
"The engine said:": 引擎的提示：
Does not prove results or production speed.: 不能证明结果正确或线上性能。
Does not cover data that no example has.: 不涵盖样例之外的数据。
No lineage to show: 没有可显示的血缘
This SQL moves no columns, or could not be read. See its checks for the cause.: 这段 SQL 不涉及字段流转，或无法解析。原因见检查结果。
Where each column comes from: 各字段的来源
Point at a column to follow it: 指向字段即可追踪
result: 结果
One row for each: 每行对应
whole result: 整个结果
Reads: 读取
Writes: 写入
Filters: 过滤条件
Join: 关联
Rows match: 对应关系
Condition: 条件
Column: 字段
Expression: 表达式
Comes from: 来源
From revision: 从版本
to revision: 到版本
Compare: 比较
This is the first revision: 这是第一个版本
Edit it or ask for a revision, and the difference shows here, in the text and in the rows.: 编辑或请求修订后，文本和结果的差异会显示在这里。
In the text: 文本差异
The text is the same.: 文本相同。
In the plan: 计划差异
Before: 变更前
After: 变更后
In the rows: 结果差异
On generated rows: 基于生成的数据
"Revision {n} fails:": 第 {n} 版运行失败：
"{table}, only in revision {n}": "{table}，仅第 {n} 版有"
Both gave the same result on {n} set of rows.|Both gave the same results on {n} sets of rows.: 两个版本在 {n} 组数据上结果相同。
No rows were compared.: 没有比较任何数据。
Both revisions were translated to DuckDB.: 两个版本均已转换为 DuckDB 后运行。
given {table}: 给定 {table}
expect {table}: 期望 {table}
"Must hold:": 必须成立：
This run must change nothing.: 本次运行不得改变任何数据。
Run {n}: 第 {n} 次运行
Accept: 采纳
Later revisions will no longer be held to this example. Remove it?: 之后的版本将不再受这个样例约束。确定移除吗？
No examples yet: 还没有样例
Give a few rows and the result that you expect. They run on this revision and every later one.: 给出几行数据和期望的结果，它们会在当前及之后的每个版本上运行。
Add examples: 添加样例
A list of examples, each with `name`, `given` and `expect`. One that has the same name is replaced.: 样例列表，每项包含 `name`、`given` 和 `expect`。同名样例会被替换。
Add and run: 添加并运行

# Operations and approvals
Waiting: 待处理
Past: 已处理
Operation: 操作
Requested: 申请于
Requested by: 申请人
requested by {name}: 由 {name} 申请
requested by an agent, for {name}: 由智能体为 {name} 申请
an agent, for {name}: 智能体（代表 {name}）
No operations yet: 还没有操作
Nothing is waiting: 没有待处理的操作
When someone asks to run, start or overwrite a job, it waits here for an approver. Publish an artifact to make a job.: 运行、启动或覆盖作业的申请会在这里等待审批。发布产物即可创建作业。
Publish: 发布
A new name creates a job, paused. An existing one is overwritten.: 新名称会创建一个暂停的作业；已有的作业会被覆盖。
Cron, such as `0 2 * * *`. Leave it empty to run only when asked.: Cron 表达式，如 `0 2 * * *`。留空则仅按需运行。
Time zone: 时区
Yesterday, unless you choose a day.: 不选则为昨天。
Time limit, in seconds: 超时时间（秒）
Retries: 重试次数
Wait between tries, in seconds: 重试间隔（秒）
Preview: 预览
A preview changes nothing.: 预览不会改变任何内容。
What it does: 将执行的操作
Settings changed: 设置变更
Where: 位置
"{source}, on the scheduler {scheduler}": "{source}，调度器 {scheduler}"
Schedule: 调度周期
Only when asked: 仅按需运行
Next ticks: 下次触发
Parameters: 参数
Limits: 限制
"{seconds:,} s a run, {n} retry|{seconds:,} s a run, {n} retries": 每次最长 {seconds:,} 秒，重试 {n} 次
Changes to the live SQL: 与线上 SQL 的差异
The SQL is the same as what is live.: SQL 与线上的相同。
As the engine will get it: 引擎将收到的语句
"{n} statement|{n} statements": "{n} 条语句"
The stored SQL: 已保存的 SQL
What the checks left open: 检查未能确定的事项
Confirm: 确认
Confirmed by: 确认人
Confirmed by {name} on revision {n}: "{name} 已在第 {n} 版确认"
Request approval to {action}: 申请{action}
Create the job, paused: 创建作业（暂停）
Nothing happens until it is approved.: 审批通过前不会执行。
It runs nothing until a run or a start is approved.: 运行或启动获批之前，它不会执行任何 SQL。
Open the job: 打开作业
Decision: 审批决定
Result: 结果
An agent asked for this in your name. Only you can confirm what its checks left open.: 智能体以你的名义发起了此操作。检查未能确定的事项只能由你确认。
You requested this. You can approve it only if nobody else can, and that is recorded.: 这是你发起的申请。只有在没有其他审批人时你才能批准，且会留下记录。
Waiting for an approver. Send them this page's address.: 等待审批。可以把本页地址发给审批人。
Waiting for {name} to confirm it.: 等待 {name} 确认。
Comment: 备注
Approve: 批准
Reject: 驳回
Withdraw: 撤回
Approval: 审批
Approved by: 批准人
Rejected by: 驳回人
the requester: 申请人本人
Not needed: 无需审批
Done, and read back from the scheduler.: 已完成，并已从调度器回读核实。
Under way. This page follows it.: 正在执行，本页会自动更新。
Run: 运行
"{n:,} row|{n:,} rows": "{n:,} 行"
Expires: 过期时间
Digest: 摘要
An approval covers this digest, once. It is void if the SQL, the settings, the findings or the live job change first.: 一次批准只对这个摘要生效一次。若 SQL、设置、检查发现或线上作业在此之前发生变化，批准即失效。

# Jobs
Job: 作业
Current: 当前
Retired: 已下线
Scheduler: 调度器
Owner: 负责人
No jobs yet: 还没有作业
A job is a revision on a scheduler. Open an artifact and choose Publish.: 作业是放到调度器上的一个版本。打开产物并选择“发布”即可创建。
No retired jobs: 没有已下线的作业
Retire a job from its page. Its runs and its counterfoil stay here.: 可在作业页面将其下线，运行记录和存根会保留在这里。
Run…: 运行…
Start…: 启动…
Stop…: 停止…
Overwrite…: 覆盖…
Retire…: 下线…
Hold…: 紧急暂停…
Roll back…: 回滚…
Revision, if not the one that was live before: 版本（默认是上一个线上版本）
Only restore the SQL, and reload no day: 只恢复 SQL，不重跑任何一天
First load the days that it missed: 先补跑错过的日期
Hold it now: 立即暂停
Why, for whoever starts it again: 原因（留给重新启动它的人）
"{name} has put {job} on hold": "{name} 已紧急暂停 {job}"
Starting it again needs an approval.: 重新启动需要审批。
Transfer…: 移交…
Transfer: 移交
"New owner: a user or a group": 新负责人：用户或用户组
Its owner cannot run it: 其负责人已无法运行它
To keep it running, transfer it to another owner.: 要让它继续运行，请移交给其他负责人。
"Nothing has changed yet. This would stop:": 尚未做任何更改。此更改会使以下各项停止：
To keep a job or an inspection running, open it and transfer it to another owner.: 要让作业或巡检继续运行，请打开它并移交给其他负责人。
Stop them, and go on: 让它们停止并继续
Revision {n} was rejected by {name}, so this starts from the live one.: 第 {n} 版已被 {name} 驳回，因此这里以线上版本为准。
Revision {n} was rolled back by {name}, so this starts from the live one.: 第 {n} 版已被 {name} 回滚，因此这里以线上版本为准。
See why: 查看原因
Something has changed since this job was published: 此作业发布后出现了漂移
Ask the agent to mend it: 让智能体修复
No drift: 没有漂移
Runs: 运行记录
Began: 开始于
Took: 耗时
Rows: 行数
Query: 查询
Run query: 运行查询
One SELECT. It only reads, under your grants, masks and row filters.: 一条 SELECT 语句。只读，并受你的授权、脱敏和行过滤限制。
Your results: 你的结果
When: 时间
Incomplete: 不完整
"Export {format}": 导出 {format}
Run by: 运行者
Masked: 已脱敏
Row filters: 行过滤
The row limit was reached, so there are more rows than these. Aggregate or filter in the query.: 已达到行数上限，实际行数更多。请在查询中聚合或过滤。
Change and run again: 修改并重新运行
Computed by: 计算工具
From results: 来源结果
Masks: 脱敏
Hidden: 隐藏内容
"One `table.column=hash` or `table.column=redact` on each line.": 每行一条 `table.column=hash` 或 `table.column=redact`。
"One `table=condition` on each line. Only rows that meet it are read.": 每行一条 `table=条件`。只读取满足条件的行。
Cause: 触发方式
schedule: 定时
request: 申请
outside: 外部
try {n}: 第 {n} 次
"{seconds:,.1f} s": "{seconds:,.1f} 秒"
No runs yet: 还没有运行记录
Run it once to try it, or start it to follow its schedule. Either needs an approval.: 可以先运行一次试试，或启动它按周期运行。两者都需要审批。
It runs at its next tick. To try it now, choose Run.: 它会在下次触发时运行。想现在试试，请选择“运行”。
Settings: 设置
Runs as: 运行身份
Read back: 上次回读
Read back now: 立即回读
Counterfoil: 存根
Who did what, newest first. The export adds the reports, definitions and receipts, and can be verified with no server.: 谁做了什么，最新的在前。导出文件还包含报告、表定义和回执，无需服务器即可验证。
Export: 导出
Backfill…: 补数…
First bizdate: 起始业务日期
Last bizdate: 结束业务日期
Also backfill the jobs that wait for this one: 同时为下游作业补数
Load loaded days again, even if that may double their rows: 重新装载已装载的日期，即使数据可能重复
Its history table has been put back to before the first day: 其历史表已恢复到首日之前的状态
Also the days that were loaded with no rows: 同时重跑没有装载到数据的日期
Only this job, and not its chain: 只重跑此作业，不含上下游
Deadline, as HH:MM: 完成时限（HH:MM）
Days: 日期
Last week: 最近一周
Show: 显示
Reload…: 重跑…
Loaded: 装载时间
Out of date after: 因以下作业重跑而过期：
Loaded before the day had ended: 装载时当天尚未结束
"These are {n:,} of {total:,} days. Choose a range to see the others.": 共 {total:,} 天，这里显示 {n:,} 天。选择日期范围可查看其余日期。
No days yet: 还没有日期
A day appears here once it has a run, or its tick has passed.: 某天有运行记录或调度时间已过，就会显示在这里。
Ask the agent: 询问智能体
Close it: 关闭
not loaded: 未装载
reload: 重跑
loaded: 已装载
stale: 已过期
late: 超时
Then, each day: 每天随后运行
"{n:,} run|{n:,} runs": 共 {n:,} 次运行
"{done:,} of {total:,} runs done": 已完成 {done:,} 次，共 {total:,} 次
A run that has begun goes on, and no other starts. Cancel?: 已开始的运行会继续，其余的不再启动。确定取消吗？
Cancelled by: 取消人
Resume: 继续
Repeat that run, and resume: 重跑该次并继续
Skip that run, and resume: 跳过该次并继续
Chain: 依赖链
Waits for: 等待上游
Does not wait for: 不等待上游
Do not wait for {jobs}: 不等待 {jobs}
Jobs that must first succeed for the same bizdate, with commas between them.: 同一业务日期须先成功的作业，用逗号分隔。
Longest wait for jobs, in seconds: 等待上游的时限（秒）
Each job waits for those on its left: 每个作业等待其左侧的作业
With its newest run: 附最近一次运行
"{n} more job in this chain uses tables that you are not granted.|{n} more jobs in this chain use tables that you are not granted.": 链上还有 {n} 个作业用到了你未获授权的表。
This job stands alone: 此作业没有上下游
To make it wait for other jobs, choose Overwrite and name them under Waits for.: 要让它等待其他作业，请选择“覆盖”，并在“等待上游”中填写。

# Expectations
Expects: 数据预期
Expectations: 数据预期
Waived guards: 已豁免的保护
Test each run for what the rehearsal showed: 每次运行都检验预演所显示的情况
Waive a default guard: 豁免默认保护
This lets through rows that are stopped today: 此变更会放行目前会被拦截的数据
"One on each line, such as `- unique: [day, store_id]` or `- holds: revenue >= 0`. A run that fails one commits nothing.": "每行一条，例如 `- unique: [day, store_id]` 或 `- holds: revenue >= 0`。任一条不通过，本次运行就不会提交。"
Let a load empty its rows, or cut them by more than half: 允许加载清空数据，或使行数减少一半以上
Do not test the declared keys that the engine does not enforce: 不检查引擎未强制执行的已声明键
"{inserted:,} inserted, {updated:,} updated, {deleted:,} deleted": "插入 {inserted:,}，更新 {updated:,}，删除 {deleted:,}"
warned: 警告
See the rows: 查看这些行
"{n:,} expectation passed|{n:,} expectations passed": "{n:,} 条数据预期通过"

# Sources
Remove this source: 移除此数据源
Remove this source and its grants? This cannot be undone.: 确定移除此数据源及其授权吗？此操作无法撤销。
Only a source that nothing uses can be removed. Its record stays, and the warehouse is not touched. A later source of the same name starts empty.: 只有不再被使用的数据源才能移除。其记录会保留，数据仓库不受影响。之后创建的同名数据源从空白开始。
Also archive the artifacts that use it: 同时归档使用它的产物
See its artifacts: 查看它的产物
Source: 数据源
Dialect: 方言
Add a source: 添加数据源
Add source: 添加
Connections are set in `counterfoil.yaml` on the server, never here.: 连接信息只在服务器的 `counterfoil.yaml` 中配置。
No sources yet: 还没有数据源
SQL is checked against your warehouse's own tables. Add a source, then upload its DDL.: SQL 依据数仓自己的表来检查。请先添加数据源，再上传它的 DDL。
You have no source yet: 你还没有可用的数据源
Ask an admin to grant {name} the tables that you need.: 请管理员把你需要的表授权给 {name}。
Tables: 表
Table: 表
Columns: 字段数
Version: 版本
version {n}: 版本 {n}
Search tables, columns and comments: 搜索表、字段和注释
Try a whole word from a table's name, its columns or its comments.: 试试表名、字段或注释中的完整词语。
No tables yet: 还没有表
Upload a schema dump, or any file of CREATE TABLE statements.: 上传表结构导出文件，或任何包含 CREATE TABLE 语句的文件。
Ask an admin to upload this source's DDL, or to grant you its tables.: 请管理员上传此数据源的 DDL，或把其中的表授权给你。
from a dump: 来自导出文件
from the live catalog: 来自线上元数据
accepted by a person: 经人工采纳
applied to the warehouse: 已在数仓执行
Artifacts that name it: 提到它的产物
This is an earlier version.: 这是较早的版本。
Go to version {n}: 转到版本 {n}
Type: 类型
key: 主键
partition: 分区
generated: 自动生成
Keys: 键
With no key, nobody can tell whether a join to this table counts rows twice. Declare one that holds in the data.: 没有键，就无法判断关联此表是否会重复计算。请声明一个在数据中确实唯一的键。
Primary key: 主键
Unique: 唯一键
Unique keys: 唯一键
Refers to: 引用
Declare keys: 声明键
Columns, with commas between them.: 字段之间用逗号分隔。
One key on each line.: 每行一个键。
Save keys: 保存键
Upload DDL: 上传 DDL
From a file: 从文件导入
Schema dump: 表结构文件
From `pg_dump`, `mysqldump`, `SHOW CREATE TABLE` or the like. Only definitions are kept; rows are skipped.: 来自 `pg_dump`、`mysqldump`、`SHOW CREATE TABLE` 等。只保留定义，数据行会被跳过。
Also forget the tables that this file does not define: 同时移除此文件中没有的表定义
Encoding: 编码
Detected unless you name one, such as `gbk`.: 默认自动识别，也可指定，如 `gbk`。
Upload: 上传
From the warehouse: 从数仓读取
Reads the live catalog through this source's connection.: 通过此数据源的连接读取线上元数据。
Read the catalog: 读取元数据
Read {name}: 已读取 {name}
"{added} added, {updated} updated, {dropped} dropped, {unchanged} unchanged.": 新增 {added}，更新 {updated}，移除 {dropped}，未变 {unchanged}。
Browse the tables: 浏览表
It defines no table; check the file and the source's dialect.: 其中没有表定义，请检查文件和数据源的方言。
"{n} other statement skipped|{n} other statements skipped": 跳过了其他 {n} 条语句
Documents: 文档
Add a document: 添加文档
Text: 正文
Optional. Only those who are granted all of these see it.: 可选。只有获得这些表全部授权的人才能看到。
Metrics: 指标
Metric: 指标
Dimension: 维度
Memory: 业务记忆
Each entry adds a definition, or a new version of one.: 每一项会新增一个定义，或为已有定义生成新版本。
Split by: 分组维度
One on each line, such as `city = north` or `time >= 2024-03-01`.: 每行一个，例如 `city = north` 或 `time >= 2024-03-01`。
Time grain: 时间粒度
By day: 按日
By week: 按周
By month: 按月
By quarter: 按季度
By year: 按年
Join path: 关联路径
Only if you are told that there are several.: 仅在提示存在多条路径时填写。
Show the SQL: 查看 SQL
Check and deliver: 检查并交付
Search the definitions: 搜索定义
Also called: 又称
No metrics yet: 还没有指标
An admin defines each metric once. Everyone then gets the same SQL for it, and a column that misuses its name is flagged.: 每个指标由管理员定义一次。此后所有人得到同样的 SQL，冒用指标名称的列会被标出。
Add definitions: 添加定义
Waits for a person: 等待确认
In use: 使用中
No longer used: 已停用
The question that it settles: 它所回答的问题
Save memory: 保存记忆
Show the current ones: 查看当前的记忆
Show the retired ones: 查看已停用的记忆
Search the memory: 搜索业务记忆
Remember this: 记住
Remember for everyone: 为所有人记住
In use for {user} only: 仅对 {user} 生效
Remember this for your own requests? An approver can then share it.: 要为你自己的请求记住这一条吗？之后审批人可以把它共享给所有人。
Do not use this: 不使用
No memories here: 这里还没有记忆
When you answer the agent, it may propose a fact to remember. Once a person accepts it, that question is not asked again.: 你回答智能体之后，它可以提议记住一条事实。经人确认后，同一个问题不会再问。
Add a memory: 添加记忆
Remember this for everyone who may read these tables?: 要为所有能读取这些表的人记住这一条吗？
Save document: 保存文档
Remove {name}?: 确定移除 {name} 吗？
Files: 文件
File: 文件
Uploaded: 上传记录
Format: 格式
Sheet: 工作表
Delimiter: 分隔符
Header row: 表头行
Footer rows: 表尾行数
'{n} row|{n} rows': '{n} 行'
Nothing is loaded yet: 尚未导入
Uploading replaces {names}.: 上传后将替换 {names}。
Uploading drops {names}.: 上传后将删除 {names}。
Remove {name}: 移除 {name}
As the file shows: 按文件内容判断
No files yet: 还没有文件
An author with a write grant can upload CSV, Excel, JSON or Parquet. Each file, or each sheet, becomes a table.: 有写授权的作者可以上传 CSV、Excel、JSON 或 Parquet。每个文件或工作表成为一张表。
It replaces any file with the same name.: 同名文件会被替换。
'`table`: by default, the file''s name.': '`table`：默认取文件名。'
'`sheet`: read only this one.': '`sheet`：只读取这个工作表。'
'`header`: 0 if there is none.': '`header`：没有表头时填 0。'
'`footer`: last rows that are not data.': '`footer`：末尾不是数据的行数。'
Decimal mark: 小数点符号
Order of dates: 日期顺序
Values that mean NULL: 表示 NULL 的值
'`nulls`: such as `N/A`.': '`nulls`：例如 `N/A`。'
Columns to keep as text: 保留为文本的列
'`text`: their names, or `*`.': '`text`：列名，或 `*`。'
Columns of numbers: 数值列
'`number`: those in which 4.1 and 4.10 are equal.': '`number`：4.1 与 4.10 相等的列。'
'`delimiter`: one character, or `tab`.': '`delimiter`：一个字符，或 `tab`。'
Quoting: 引号规则
Pad short rows with NULLs: 用 NULL 补齐缺列的行
Replace a table that came from another file: 替换来自其他文件的表
from a file: 来自文件
No documents yet: 还没有文档
An admin can write down naming rules and metric definitions here. Mention one with `@`, and the agent reads it first.: 管理员可以在这里写下命名规范和指标口径。用 `@` 引用后，智能体会先阅读它。

# Profiles
Profile: 数据画像
measuring: 正在测量
Measured: 测量于
Measure again: 重新测量
too many to count: 太多，未能统计
measured on a sample of {n}: 基于 {n} 行的抽样
measured on the first {n} only: 仅基于前 {n} 行
under your masks and row filters: 已应用你的脱敏和行过滤规则
"{n} is an exact copy|{n} are exact copies": "{n} 行完全重复"
Observed key: 观测到的键
Declare this key: 声明这个键
Declared key: 已声明的键
it repeats in the rows: 在数据中有重复
Versions: 多版本
"{share} of the values of {column} have several rows, up to {n}.": "{column} 有 {share} 的取值对应多行，最多 {n} 行。"
They differ only in: 仅这些字段不同：
Partitions: 分区
"{n} full snapshots": "{n} 个全量快照"
"{n} increments": "{n} 个增量分区"
"{share} of the keys in one are in the next": "{share} 的键也出现在下一个分区"
Last change: 最近变化
within {n} day|within {n} days: "{n} 天以内"
Joins to: 关联
"{share} match": "{share} 能匹配"
up to {n} rows each: 每行最多匹配 {n} 行
Not measured: 未测量
Distinct: 不同值
Values: 取值
masked: 已脱敏
shaped like: 形如
often: 常见
only from {day}: 仅自 {day} 起
only until {day}: 仅到 {day} 为止
later numbers are {n} times the size: 后期数值是早期的 {n} 倍
filled only in earlier rows: 仅早期的行有值
filled only in later rows: 仅后期的行有值
epoch seconds: 秒级时间戳
epoch milliseconds: 毫秒级时间戳
epoch microseconds: 微秒级时间戳
further columns: 其余字段
a sample of the whole table: 全表抽样
keys: 键
joins: 关联
history: 历史变化
Read the profiles of: 已读取数据画像
Stored values. The model sees only those that you tick.: 表中的实际取值。模型只会看到你勾选的值。
Search the values: 搜索取值
Find: 查找
These are the commonest values. Search for any other.: 这里是最常见的取值，其他取值请搜索。
No value was found.: 没有找到取值。
With `values_to_models` set for this source, the model would have read these values itself.: 如果为这个数据源开启 `values_to_models`，模型可以自己读到这些取值，无需提问。
Anything to add: 补充说明

# Access
Users: 用户
User: 用户
Role: 角色
Role of {name}: "{name} 的角色"
you: 你
Add a user: 添加用户
A new name makes a new user.: 填写新名称会创建新用户。
Viewers read, authors also ask and save, approvers also approve, and admins hold every grant.: 查看者只读；作者还能发送指令和保存；审批人还能审批；管理员拥有全部授权。
Enable: 启用
Disable: 停用
Disable {name}? Their tokens stop working.: 确定停用 {name} 吗？其令牌会立即失效。
Tokens: 令牌
Token: 令牌
Issued: 签发于
Issue a token: 签发令牌
Issue token: 签发
"For an agent: it can never approve, confirm or accept": 供智能体使用：不能审批、确认或采纳
The token of {name}. It is shown only this once.: "{name} 的令牌，只显示这一次。"
Revoke: 撤销
Revoke this token? Every browser that signed in with it is signed out.: 确定撤销此令牌吗？用它登录的浏览器都会退出。
Groups: 用户组
Usage: 用量
Today: 今天
7 days: 7 天
30 days: 30 天
365 days: 365 天
Model: 模型
Model calls: 模型调用次数
Input tokens: 输入 token
Cached tokens: 缓存 token
Output tokens: 输出 token
Cost: 费用
Failed attempts: 失败的尝试
From {since} to {until}, in UTC.: 从 {since} 到 {until}（UTC）。
Nothing was used: 还没有用量
Tokens, cost and failed attempts appear here once a command has run.: 命令运行后，这里会显示 token、费用和失败的尝试。
Group: 用户组
Members: 成员
Members of {name}: "{name} 的成员"
Users, with commas between them.: 用户之间用逗号分隔。
No groups yet: 还没有用户组
Put a team in a group, and grant its tables once.: 把团队放进用户组，只需授权一次。
Add a group: 添加用户组
Add group: 添加
Grants: 授权
User or group: 用户或用户组
May read: 可读
May write: 可写
Tables, with commas between them. `*` stands for any text.: 表之间用逗号分隔，`*` 表示任意文本。
Publishing needs this on each table that the SQL writes.: 发布需要对 SQL 写入的每张表都有此授权。
No grants yet: 还没有授权
Only admins see a source without one. Grant each user or group the tables that they need.: 没有授权时，只有管理员能看到数据源。请为用户或用户组授予所需的表。
Add a grant: 添加授权
Grant a toolset: 授权工具集
Who may use it: 可使用的用户或用户组
Grant it: 授权
the toolset {name}: 工具集 {name}
Toolsets: 工具集
Toolset: 工具集
Pinned tools: 指定的工具
A call waits for approval: 有一次调用等待审批
Nothing is sent until an approver agrees. The request then goes on by itself.: 审批人同意之前不会发出。同意之后，请求会自动继续。
See the call: 查看调用
Tool: 工具
call: 调用
needs approval: 需要审批
What should a tool do?: 需要工具做什么？
You have no toolset yet: 你还没有可用的工具集
The operator adds toolsets to counterfoil.yaml, and an admin grants them.: 运维人员在 counterfoil.yaml 中添加工具集，再由管理员授权。
"{n:,} tool|{n:,} tools": "{n:,} 个工具"
"{n:,} left out": "{n:,} 个未收录"
A search finds {n:,} more.: 另有 {n:,} 个，可通过搜索找到。
Pin in a new request: 在新请求中指定
The exact arguments: 确切的参数
A model wrote these, perhaps after reading text from outside. Judge them by themselves.: 这些参数由模型写出，它可能读过外部文本。请只根据参数本身判断。
An earlier call of this tool, for the same request, may have taken effect. Look at the service before you approve another.: 同一请求先前对此工具的调用可能已经生效。批准之前，请先到该服务中核实。
An approval covers these arguments, once. It is void if the tool or its address changes first.: 批准只对这些参数生效一次。工具或其地址若先发生变化，批准即失效。
Add grant: 添加
Add a recurring report: 添加定期报告
An inspection checks registered metrics on a schedule, or has the analyst write a report again.: 巡检按计划检查已注册的指标，或让分析师定期更新一份报告。
As it stands: 当前值
At least: 下限
At most: 上限
Create inspection: 创建巡检
Details are withheld, because you may not see all the data behind them.: 你无权查看其背后的全部数据，因此不显示详情。
Expected: 预期
Findings: 检查结果
Have the analyst explain each new anomaly: 让分析师解释每个新异常
Hours until a period's data is complete: 周期结束后数据到齐所需的小时数
Inspect metrics: 巡检指标
Inspections: 巡检
Last run: 上次运行
Next run: 下次运行
No data counts as zero: 无数据按零计
No inspections yet: 还没有巡检
Of the schedule, and of the days in the data.: 用于调度，也用于划分数据中的日期。
Pause: 暂停
Period: 周期
Run it now to see what it would find.: 立即运行一次，看看它会发现什么。
Run now: 立即运行
Task: 任务
The analysis: 分析过程
The report: 报告
The rows and their query: 数据及其查询
Too little history for a range: 历史数据太少，无法给出范围
Use the recent range as well: 同时使用近期范围
Value: 数值
What should the report cover?: 报告应包含什么内容？
Without a threshold, the recent range is used.: 不设阈值时，使用近期范围。
anomalous: 异常
empty: 照常无数据
high: 偏高
low: 偏低
missing: 数据缺失
normal: 正常
range: 近期范围
threshold: 阈值
unjudged: 未判定
waiting: 等待回答
Grant tables to {name}: 为 {name} 授权
Revoke this grant?: 确定撤销此授权吗？
Release: 发布变更
Release…: 发布变更…
Release these together…: 一起发布…
release: 发布变更
Request the release: 申请发布
Cron, such as `0 2 * * *`.: Cron 表达式，例如 `0 2 * * *`。
Switch its schedule on: 开启调度
Leave both empty to load no day now.: 两项都留空，则现在不加载任何日期。
Do not wait for other jobs: 不等待其他作业
This cannot be undone: 此操作无法撤销
These jobs would break: 这些作业将无法运行
done: 已完成
Notes: 说明
