name: dreambot
description: Puts the lessons that you approved in dreambot in front of the model, and stops a call that would break one.
provides_hooks: [pre_llm_call, pre_tool_call, transform_tool_result, subagent_start]
