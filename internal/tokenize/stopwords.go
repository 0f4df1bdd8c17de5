package tokenize

var englishStopWords = setOf(" a an the this that these those some any each both other such own same" +
	" i me my mine myself we us our ours you your yours he him his she her hers it its they them their theirs" +
	" what which who whom whose when where why how" +
	" am is are was were be been being do does did doing done have has had having" +
	" can could will would shall should might must" +
	" s t d ll m re ve don doesn didn isn aren wasn weren hasn haven hadn wouldn shouldn couldn" +
	" and or but if so nor than then as because while not no" +
	" of to in on at by for from with about into onto over under up out off through during before after between" +
	" there here also just very too ever again please tell many much ")

var koreanStopWords = setOf(" 뭐 뭘 뭐야 뭐지 뭐였지 뭐였어 뭐였더라 뭐더라 뭐예요 뭔가 뭔지 뭔데 무엇 무엇인가 무슨 어떤 어느" +
	" 어떻게 어때 언제 언제야 언제지 어디 어디서 어디야 어디지 왜 누구 누가 누구야 몇 얼마 얼마나 얼마야" +
	" 나 난 내 내가 나는 저 제 제가 우리 저희 너 이 그 이거 그거 저거 이것 그것 여기 거기 것 거 게 건 걸 수 때 등 좀 및 또 또는" +
	" 그리고 그런데 근데 그래서 혹시 안 못 더 잘" +
	" 하다 해 해요 해야 하지 하나 하나요 하는 하면 하고 하기로 한 할 했다 했어 했지 했나 했나요 했던 했더라 했는지 합니까 합니다" +
	" 돼 돼요 되나 되나요 되는 되지 된 됐어 됐지 있다 있어 있어요 있나 있나요 있는 있지 있었어 있었지 있었나 대해 대해서 대한 관련" +
	" 관한 위해 위한 알려줘 알려 말해줘 찾아줘 줘 주세요 알려주세요 ")

// chineseStopWords are cut out of a run, longest first. Only characters that
// are seldom part of another word stand alone here.
const chineseStopWords = "什么时候 为什么 怎么样 是不是 有没有 什么 怎么 怎样 如何 哪里 哪个 哪些 哪儿 多少 我们 你们 他们 这个 那个" +
	" 请问 是否 的 了 吗 呢 吧 是 我 你 谁"

func isStopWord(folded string) bool {
	return englishStopWords.has(folded) || koreanStopWords.has(folded)
}
