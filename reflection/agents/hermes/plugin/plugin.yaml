name: dreambot
description: Puts the lessons that you approved in dreambot in front of the model.
provides_hooks: [pre_llm_call, transform_tool_result, subagent_start]
