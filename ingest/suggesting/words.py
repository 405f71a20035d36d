"""The words by which tables say what they hold."""

import re

from catalog.identity.subsets import LANGUAGE_CODES, SPOKEN_LANGUAGES

SIZE = re.compile(r"(?<![\w.])(?:(\d{1,3})[x×])?(\d{1,4}(?:\.\d{1,3})?) ?([BMT])(?![^\W_])", re.IGNORECASE)
TICKS = frozenset({"✓", "✔", "☑", "√", "✅", "yes", "y", "true"})
CROSSES = frozenset({"✗", "✘", "×", "✕", "❌", "x", "no", "n", "false"})

# A label that says only "here is the result".
GENERIC = re.compile(
    r"(?i)(?:(?:our|own|reported|reproduced|official|paper|original) )?(?:results?|scores?|points|values?|performance)"
    r"|ours|reported|reproduced|official"
)
# Beside a name, or in place of one: the document's own model.
OURS = re.compile(r"(?i)[(\[] ?(?:ours?|this (?:model|work)) ?[)\]]|^(?:ours|this (?:model|work))\b")
# Names that mean another model in each document.
NO_NAME = re.compile(
    r"(?i)(?:ours?|proposed|this (?:model|work|paper)|baseline|base ?model|vanilla|original|full model|teacher|student"
    r"|sft|dpo|ppo|grpo|rl|rlhf|base|instruct|chat|fine-?tuned|pre-?trained|dense|moe|model [a-z\d]$)(?![a-z]).*"
)
AVERAGE = re.compile(r"(?i)(?:\w+[ -])?(?:avg|average|mean|total|sum)\.?(?: score)?(?: ?\(.*\))?|平均[分值]?|总分")
NO_SCORE = re.compile(
    r"(?i)[Δ∆#]\s*[a-z]|^[Δ∆#]\d?$|^(?:\w+ )?(?:version|released?|published|updated)$"
    r"|\b(?:delta|(?<![-(])diff(?!.*@\d)|difference|gain|improvement|(?:de|in)crease|rank|ranking|tps|tpf|throughput"
    r"|latency|speed-?up|tokens?|tok/s|cost|price|hours|gpu|[tgp]?flops?|memory|vram|layers|heads|architecture|vocab\w*"
    r"|count|date|year|id|no answer|std\.? ?err\w*|standard (?:error|deviation)|(?:len|lens|length)(?![ -]control)"
    r"|context(?: window| size)?$|power consumption|emissions|learning rate"
    r"|(?:hidden|intermediate|ffn|batch|embedding|head) (?:size|dim\w*)|^(?:dim|head|layer|hidden)$|^rows"
    r"|recovery|retention|ratio|relative|speed|ttft|tpot|qps|(?:inference|training|run) ?time|disk|file size)\b"
    r"|^(?:time|size|resolution|context ?(?:len|limit)\w*)(?: ?\(.*\))?$|[$€¥] ?/|\(\$\)"
    r"|上下文(?:长度|窗口)|(?:序列|输入|输出|平均)长度|提升|增益|[增涨降]幅|差[值距异]|参数(?:量|规模)|模型(?:大小|规模)|速度|吞吐"
    r"|延迟|时延|耗时|价格|成本|显存|排名|比值|恢复率|发布(?:时间|日期)"
)
# A heading over several models, and no part of their names.
MODEL_GROUP = re.compile(
    r"(?i).*\b(?:models|llms|baselines|apis)(?: ?\(.*\))?"
    r"|(?:open|closed?)[- ](?:source|weights?)|proprietary|commercial"
    r"|(?:base|instruct|chat|reasoning|pre-?trained|post-?trained) model|\D*\bbaseline"
)
# A heading over several parts of a benchmark, and no part of their names.
NEUTRAL = re.compile(
    r"(?i)(?:programming )?languages?|categor(?:y|ies)|metrics?|domains?|sub-?(?:sets?|tasks?)|splits?"
)
# A heading over several benchmarks, and no part of their names.
CATEGORY = re.compile(
    r"(?i)(?:(?:general|english|chinese|multi-?lingual|language|world|knowledge|reasoning|logic(?:al)?|common ?sense"
    r"|math(?:s|ematics|ematical)?|science|stem|cod(?:e|ing)|agent(?:s|ic)?|tools?|use|instruction|following|alignment"
    r"|chat|safety|long|context|reading|comprehension|understanding|generation|tasks?|benchmarks?|and)\b[ &,-]*)+"
)
# One word that can only be a benchmark's name, known or not.
BENCHMARK_NAME = re.compile(r"[A-Z][\w-]*(?:Bench|Eval)(?:-\w+)?")
# What a benchmark is divided into, so that such a label cannot be a benchmark itself.
SUBSET = re.compile(
    r"(?i)python|java|javascript|typescript|[jt]s|c|c\+\+|c#|php|bash|go|d|racket|html|sql|rust|ruby|swift|kotlin|scala|perl|lua|r|julia"
    r"|(?:easy|medium|hard|full|overall|all|test|dev|val|validation)(?: \(\d+\))?|\d+k|cpp|sh|"
    + "|".join([*SPOKEN_LANGUAGES, *LANGUAGE_CODES])
)

_STAGES = {
    "base": r"base|pre-?trained|pretrain|pt",
    "instruct": r"instruct|instruction[- ]tuned|aligned|inst|intruct|it|chat|sft|post-?trained",
    "reasoning": r"reasoning|reasoner|thinking",
}
STAGE_WORD = re.compile(rf"(?i)(?<![a-z])(?:{'|'.join(_STAGES.values())})(?![a-z])\.?|(?<=[a-z]{{5}})base(?![a-z])")

# The first word of well-known model names. The catalogue's own models add to these.
FAMILIES = {
    **dict.fromkeys(["gpt", "chatgpt", "openai"], "OpenAI"),
    **dict.fromkeys(["gemini", "gemma", "codegemma", "palm"], "Google"),
    **dict.fromkeys(["llama", "codellama"], "Meta"),
    **dict.fromkeys(["qwen", "codeqwen", "qwq"], "Qwen"),
    **dict.fromkeys(["mistral", "mixtral", "codestral"], "Mistral AI"),
    "claude": "Anthropic",
    "deepseek": "DeepSeek",
    "granite": "IBM",
    "grok": "xAI",
    "kimi": "Moonshot AI",
    "phi": "Microsoft",
    "starcoder": "BigCode",
}


def spaced(text: str) -> str:
    return " ".join(text.replace("_", " ").split())


def is_no_score(label: str) -> bool:
    return bool(NO_SCORE.search(spaced(label)) or AVERAGE.fullmatch(spaced(label)))


def is_name_like(text: str) -> bool:
    """`ChatRAG`, `BLEnD` and `Q-Bench` can only be names, where `Cultural Knowledge` may be a heading."""
    return bool(
        re.search(r"[a-z]{2}[A-Z]|[A-Z]{2}[a-z]{2}|[A-Z]{3}|[A-Za-z]\d|(?i:\w[- ]?(?:bench|(?<!retri)eval|qa)\b)", text)
    )


def family_of(name: str) -> str:
    first = re.search(r"[^\W\d_]+", name.rpartition("/")[2])
    return first[0].casefold() if first else ""


def stage_in_name(name: str) -> str:
    words = [found[0].rstrip(".") for found in STAGE_WORD.finditer(name)]
    return next((stage for stage, said in _STAGES.items() if words and re.fullmatch(said, words[-1], re.I)), "")


def mode_in_heading(text: str) -> str:
    """The mode of "Non-thinking mode" or "Reasoning models", where the text speaks of one mode only."""
    text = re.sub(
        r"(?i)fast[- ]thinking|instruct mode\b|\(instruct\)", "non-thinking", re.sub(r"(?i)slow-(?=thinking)", "", text)
    )
    found = re.findall(
        r"(?ai)(?<![\w-])(non?[- ]?|without (?:the )?|w/o )?(?:thinking|reasoning(?= (?:mode|models?|llms)\b))", text
    )
    modes = {"non-thinking" if negated else "thinking" for negated in found}
    return min(modes) if len(modes) == 1 else ""


def stage_in_prose(text: str) -> str:
    """The stage of "base models" and the like, where the text speaks of one stage only."""
    # "Training on the base model" says where a model came from, not what it is.
    text = re.sub(r"(?i)\b(?:on|from) (?:the|a) base model\b", "", text)
    stages = [s for s, said in _STAGES.items() if re.search(rf"(?i)(?<![\w-])(?:{said}) (?:language )?models?\b", text)]
    return stages[0] if len(stages) == 1 else ""
