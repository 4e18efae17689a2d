"""Search Chinese, which has no spaces between words, by its pairs of neighbouring characters."""

import re

from sphinx.search.en import SearchEnglish

HAN = "[\u4e00-\u9fff]"


class SearchChinese(SearchEnglish):
    """It needs no dictionary, and finds any phrase. English words are stemmed as usual."""

    lang = "zh"
    js_splitter_code = rf"""
        function splitQuery(query) {{
          const words = query.replace(/{HAN}/g, " ").match(/[\p{{L}}\p{{N}}_]+/gu) ?? [];
          const pairs = (run) => [...run.slice(1)].map((second, k) => run[k] + second);
          const runs = query.match(/{HAN}+/g) ?? [];
          return [...words, ...runs.flatMap((run) => (run.length > 1 ? pairs(run) : run))];
        }}"""

    def split(self, input: str) -> list[str]:
        pairs = re.findall(f"(?=({HAN}{HAN}))", input)
        return [*super().split(re.sub(HAN, " ", input)), *re.findall(HAN, input), *pairs]
