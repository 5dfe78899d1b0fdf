"""Model-written imitations of the platforms' exports."""

import json

import pytest

import isthmus

SAID = ["主队在最后一分钟进球，夺得冠军。", "The central bank cut its rates again today."]
USER = {"id": 1, "description": "I post about all sorts of things, all day long and all night"}

POSTS = {
    "a spreadsheet": lambda x: {"Text": f"{x[:4]}…", "Full Text": x},
    "TikTok": lambda x: {
        "data": {"desc": x, "contents": [{"desc": x}], "music": {"title": "original sound"}}
    },
    "Instagram": lambda x: {"data": {"caption": {"text": x}, "user": USER}},
    "Bluesky": lambda x: {"post": {"record": {"text": x}, "embed": {"external": {"title": "A"}}}},
    "YouTube": lambda x: {"snippet": {"topLevelComment": {"snippet": {"textOriginal": x}}}},
    "Twitter's stream": lambda x: {"text": x[:5], "extended_tweet": {"full_text": x}, "user": USER},
    "a retweet": lambda x: {"text": f"RT @a: {x[:9]}…", "retweeted_status": {"full_text": x}},
    "Twitter's second API": lambda x: {"text": x[:5], "note_tweet": {"text": x}},
    "Twitter's archive": lambda x: {"tweet": {"full_text": x}},
    "Twitter's site": lambda x: {
        "data": {
            "legacy": {"full_text": x[:5]},
            "note_tweet": {"note_tweet_results": {"result": {"text": x}}},
        }
    },
    "Weibo": lambda x: {"text": x, "retweeted_status": {"text": "What another said " * 9}},
    "Telegram": lambda x: {"text": [{"type": "bold", "text": x[:3]}, x[3:]], "text_entities": []},
    "Facebook": lambda x: {"content": x.encode().decode("latin-1")},
}


def saved(save, rows):
    return save("a.jsonl", "\n".join(map(json.dumps, rows)))


@pytest.mark.parametrize("platform", POSTS)
def test_a_post_gives_its_own_text_in_full(save, platform):
    assert [x.text for x in isthmus.read(saved(save, map(POSTS[platform], SAID)))] == SAID


@pytest.mark.parametrize(
    "wrapper",
    [
        {"chats": {"list": [{"id": n, "messages": [{"text": x}]} for n, x in enumerate(SAID)]}},
        {"users": [USER], "messages": [{"content": x} for x in SAID]},
        {"data": {"children": [{"data": {"title": x, "selftext": ""}} for x in SAID]}},
    ],
    ids=["Telegram", "Discord", "Reddit"],
)
def test_posts_are_found_inside_their_wrapper(save, wrapper):
    assert [x.text for x in isthmus.read(save("a.json", json.dumps(wrapper)))] == SAID


@pytest.mark.parametrize(
    ("post", "message"),
    [
        (lambda x: {"message": "ok", "story": x}, "'story', since 'message' is the same in every"),
        (lambda x: {"title": x[:4], "story": x}, "'story', since 'title' is much shorter"),
        (lambda x: {"title": x[:4], "content": "video", "story": x}, "'content' is the same"),
        (lambda x: {"description": x[:4], "story": x}, "'description' is much shorter"),
        (lambda x: {"hashtag": {"text": x[:4]}, "story": x}, "'hashtag.text' may be about"),
        (lambda x: {"product": {"description": x}, "review": {"words": x}}, "'review.words'"),
        (lambda x: {"title": x[:4], "data": [{"post": x}]}, "could be in 'data.post'"),
        (lambda x: {"data": {"words": x, "music": {"title": "A song"}}}, "no text column"),
        (lambda x: {"a": {"title": "A", "b": {"body": x}}}, "could be in 'a.title', 'a.b.body'"),
    ],
)
def test_a_doubtful_text_is_asked_for(save, rows, post, message):
    with pytest.raises(isthmus.Error, match=f"{message}.*--text-column"):
        rows(saved(save, map(post, SAID)))


def test_a_named_column_is_taken_as_it_is(save, rows):
    name = saved(save, [{"title": "A", "text": "Cut…", "full_text": x} for x in SAID])
    assert [row[1] for row in rows(name, text="text")] == ["Cut…", "Cut…"]
