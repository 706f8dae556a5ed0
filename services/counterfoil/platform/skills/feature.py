from counterfoil.platform.feature import Feature
from counterfoil.platform.skills.tools import ReadSkill, read_skill
from counterfoil.platform.tools.tool import Tool

FEATURE = Feature(tools=lambda _: [Tool("read_skill", ReadSkill, read_skill)])
