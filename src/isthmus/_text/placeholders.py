"""What an export writes where nobody said anything: pictures, emoticons and the app's notices."""

import re

_LONGEST = 200  # characters of a text that may be nothing else
_LONGEST_POST = 500  # in an article, [图片] and the like are a caption, and weigh nothing
_SIGN = r"""
      \[[\u3040-\u9fff\uac00-\ud7af]{1,5}\] (?:\ ?\d+["″秒])?  # [捂脸], [スタンプ], [语音] 5"
    | \[(?:[a-z]+\d*(?:\ [a-z]+){0,2}|666|\ ?(?:removed|deleted)\ by\ [\w ]+)\]  # [Photo]
    | <[^<>\n]{0,20}(?:m[eé]di|omi|attached|媒[体體]|省略|メディア|미디어|الوسائط|медиа)
        [^<>\n]{0,60}>
    | :[a-z+-][a-z0-9_+-]*: | <a?:\w+:\d+>  # Slack's and Discord's emoticons
"""
_NOTICE = r"""
      \#?n/a | nan | null | <na> | [(（](?:空|跳过)[)）]
    | (?:image|video|audio|sticker|gif|document|contact\ card)\ omitted
    | (?:this\ message\ was|you)\ deleted(?:\ this\ message)? | missed\ (?:voice|video)\ call
    | .{1,40}\ (?:(?:recalled|unsent|pinned)\ a\ message|sent\ an\ attachment
                 |(?:has\ )?(?:joined|left)\ the\ (?:group(?:\ chat)?|channel|chat))
    | reacted\ \S{1,8}\ to\ your\ message | liked\ a\ message
    | this\ (?:tweet|post|content)\ (?:is\ unavailable|(?:was|has\ been)\ deleted)
    | se\ eliminó\ este\ mensaje | ce\ message\ a\ été\ supprimé | diese\ nachricht\ wurde\ gelöscht
    | تم\ حذف\ هذه\ الرسالة | .{0,30}メッセージの送信を取り消しました
    | 이모티콘 | 삭제된\ 메시지입니다
    | .{0,30}(?:撤回了一[条條](?:消息|成员消息|訊息)(?:\ ?重新编辑)?|已收回訊息)
    | .{1,60}(?:加入了?|移出了?|退出了)(?:群聊|本群) | .{1,30}修改群名为.{1,40}
    | (?:我|你|["“].{1,30}["”])\ ?拍了拍.{1,40} | .{1,30}领取了.{1,30}的红包
    | \[(?:微信|QQ)?(?:红包|转账|文件|位置|名片|小程序|语音通话|视频通话)\].{0,60}
    | 收到红包，请在手机上查看 | 以上是打招呼的(?:内容|消息) | 你已添加了.{1,30}，现在可以开始聊天了
    | 我通过了你的朋友验证请求，现在我们可以开始聊天了 | 通话时长\ ?[\d:]+ | 对方已(?:取消|拒绝)
    | [转轉][发發]微博 | 分享(?:图片|视频)
    | (?:抱歉，)?[此该](?:微博|评论|内容|消息)已被?.{0,6}删除.{0,30}
    | 此用户[没未]有?填写(?:评[价论])?(?:内容)? | .{0,14}系统默认好评
"""
_GAP = r"(?:[^\w\[<:]|:(?![a-z+-]))*+"  # spaces, punctuation and emoji, up to the next sign
# Whole texts, with a full stop or without.
_NOTHING = re.compile(
    rf"{_GAP}(?:(?:{_SIGN}){_GAP})++|[\s\u200e]*+(?:{_NOTICE})[.。!！]?\s*",
    re.IGNORECASE | re.VERBOSE,
)
# WeChat's and Weibo's, by their names. Other words in brackets, such as a headline's [体育], stay.
_EMOTICONS = frozenset(
    """
    微笑 撇嘴 色 发呆 得意 流泪 害羞 闭嘴 睡 大哭 尴尬 发怒 调皮 呲牙 惊讶 难过 囧
    抓狂 吐 偷笑 愉快 白眼 傲慢 困 惊恐 流汗 憨笑 悠闲 奋斗 咒骂 疑问 嘘 晕 衰 骷髅
    敲打 再见 擦汗 抠鼻 鼓掌 坏笑 左哼哼 右哼哼 哈欠 鄙视 委屈 快哭了 阴险 亲亲 可怜
    笑脸 生病 脸红 破涕为笑 恐惧 失望 无语 嘿哈 捂脸 奸笑 机智 皱眉 耶 吃瓜 加油 汗
    天啊 社会社会 旺柴 好的 打脸 哇 翻白眼 让我看看 叹气 苦涩 裂开 嘴唇 爱心 心碎 拥抱
    强 弱 握手 胜利 抱拳 勾引 拳头 合十 啤酒 咖啡 蛋糕 玫瑰 凋谢 菜刀 炸弹 便便 月亮
    太阳 庆祝 礼物 红包 發 福 烟花 爆竹 猪头 跳跳 发抖 转圈 西瓜 饭 足球 篮球 乒乓
    闪电 刀 瓢虫 哈哈 嘻嘻 泪 怒 心 赞 笑cry doge 二哈 允悲 蜡烛 话筒 威武
    给力 鲜花 飞机 照相机 音乐 钟 图片 表情 动画表情
    """.split()  # noqa: SIM905
)
_BRACKETED = re.compile(r"\[(\w{1,4})\]")


def without_placeholders(text: str) -> str:
    """Empty if the text is nothing else."""
    if len(text) <= _LONGEST_POST and "[" in text:
        text = _BRACKETED.sub(lambda found: "" if found[1] in _EMOTICONS else found[0], text)
    return "" if len(text) <= _LONGEST and _NOTHING.fullmatch(text) else text
