second_look:
  vetoed: "暂不算已修复：这件事虽然不再报错，但模型抽查了几次成功记录，对其中一次有疑问（{profile} · {session}）。{doubt}自上次出错起累计成功 {n} 次后，会再查一次。"
  waiting: 暂不算已修复：这件事已不再报错，但模型还没能抽查成功记录，下次复盘时会再试。
  unanswered: "仅凭次数判定为已修复：连续 {n} 次复盘都请模型抽查成功记录，但没有得到答复。"
  passed: 模型抽查了几次成功记录，没有异议。
doubt:
  other_work: 那次做的似乎不是原先出错的那件事。
  hidden_failure: 那次似乎其实没有成功。
  not_done: 那次似乎略过了原先出错的环节。
  unnamed: 模型没有说清理由。
verdict:
  new_name: "不必安装 {name}，日志里改用下面的写法就成功了："
