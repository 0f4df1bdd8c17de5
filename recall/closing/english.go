package closing

// englishPhrases are written as [normalize] leaves a sentence; ';' is its comma.
func englishPhrases() []group {
	const (
		check   = "{run,rerun,re run,test,verify,confirm,check,validate,try,build,compile,reproduce,exercise,execute}"
		checked = "{run,rerun,tested,verified,confirmed,checked,validated,tried,compiled,exercised,executed}"
		made    = "{done,implemented,started,finished,written,wired,hooked,migrated,converted,ported,applied,deployed,fixed,resolved,addressed,published,translated,complete,completed,created,added,updated,uploaded,reached}"
		saved   = "{committed,pushed,merged,staged}"
	)
	return []group{
		{addressed, "you|your|should|shall|{can,may,do} {i,we}|ok|okay|intended|intentional|on purpose|acceptable|{sound,sounds,look,looks} {good,right}"},
		{musing, "^ {,so,but,and} why|^ {,so,but,and} what {was,went,changed,happened,caused,does this mean,about}|^ {,so} how {does,did,come}|^ the {result,catch,fix,cause,culprit} $"},
		{reply, "^ {because,yes,no ;,no $,not really,not quite,mostly,it turns out,turns out,short answer}"},
		{mayI, "{should,shall,may,can} {i,we}|{ok,okay,alright,fine} {to,if i}|{,all} right if i"},
		{choice, "or|which|whether|prefer"},
		{gate, "go ahead|proceed|continue|carry on|keep going|{this,the,that} {plan,approach}|before i|are you sure|confirm|approve|start {implementing,on it,with}|{implement,apply} {it,this,that,these,them}"},
		{needs, "i {,still,just,will,do} need {you to,your,a decision,to know,an answer,a yes,confirmation,clarification,approval,one thing from,a few details,more information,more detail}|i'll need {you to,your,to know}|need from you" +
			"|{waiting,wait} {for,on} {your,you,a decision,confirmation,approval}|awaiting your|{need,needs} your {call,decision,input,approval,go ahead,confirmation,sign off,ok,answer}" +
			"|until you {confirm,decide,say,tell,choose,pick,approve}|until i hear|please {confirm,choose,pick,clarify,advise,specify,provide,decide,approve}" +
			"|{once,as soon as,when,after} you {confirm,decide,choose,pick,tell me,send,approve,give,provide,share,answer}|{tell me,let me know} {which,how you,what you,whether,where,who}|^ {pick,choose} {one,an option}|^ reply {with,@,yes}|before i {can,go,proceed,continue,start}"},
		{tellMe, "let me know|tell me|{send,give,show,point} me|{please,you} {paste,send,share,attach}|^ {paste,send,share,confirm,say}|say {the word,so,go}|your call|up to you"},
		{held, "{no files,nothing} {have,has} been {changed,modified,touched,deleted}|{have,did} not {change,changed,touch,touched,modified,edited,delete,deleted,run} {anything,any files,any code}|{made no,not made any} {changes,edits}|no changes {yet,made,so far}" +
			"|{hold,holding,held} off|{paused,stopped} {here,before,there}|before {i,going,making,deleting,running,touching}|{can not,cannot} be undone|irreversible|destructive|{two,three,a few,#} {options,ways,approaches}|i need|{do,did} not want to {guess,assume}"},
		{closer, "anything else|something else|{any,have,further,other,more} questions|{if,should} {anything,something}|{any,other,further,into} {issues,problems,trouble}|{further,more,any,other} {help,changes,tweaks,adjustments}|hope {this,that}|happy coding|{that,this} {help,make sense,answer}|need anything|what {would you like,do you want} to {do,work on} next|what's next $|how can i help|more detail $|anything {adjusted,changed,tweaked}|if {it,that,this} {comes back,happens again,recurs,shows up again}|if you see it again"},

		{notDone, "{did,have} not {,yet} {get,got,gotten} {to,around to}|{have,has} not {,yet} {,been} " + made + "|{is,are,'s} {,still} not {,yet} " + made + "|not yet|{did,could} not {finish,complete}" +
			"|still {need,needs,to do,to be,to go,missing,left,open,outstanding,pending,a stub,stubbed,have to,has to,todo,unimplemented}|{remain,remains} {to be,unfinished,undone,open,unresolved,broken}|{#,two,three,four,others,rest} {,still} remain|left to do|yet to" +
			"|{is,are,left it,left them} {,still,only,just} {incomplete,unfinished,unimplemented,stubbed,a stub,stubs,a placeholder,placeholders,half done,partial,outstanding}|{only,is,are} partially|partly done|{what's,what is} left {is,are}|what remains|^ i skipped|had to skip|nothing {has been,was} {applied,deployed,published,migrated}|{is,'s} no {pr,release} yet|so far"},
		{unverified, "{could not,can not,cannot,unable to,not able to,not been able to,no way to} {,actually,fully} " + check + "|did not {,actually} {run,rerun,test,verify}|{have,has} not {,yet,actually} {,been} " + checked + "|{is,are,was,were} not " + checked + "|^ {,tests} not {run,tested,verified}|untested|unverified|unconfirmed|{not,nor} sure {it,this,that} {works,fixes}"},
		{stopped, "{ran,running,run} {out of,low on} {time,context,turns,budget}|{hit,reached} {your,the,my} {usage,context,session,turn,weekly,time} limit|{usage,session} limit reached|^ api error|^ request {timed out,interrupted}|credit balance|prompt is too long|{gave,giving} up|{i'm,i am,we're} {blocked,stuck}|{stopping,stop} here|i {had to stop,stopped at,stopped after}|{next,new,fresh} session|none of {them,these,those,it} {helped,worked,fixed}|no luck|without success|{have,did} not {found,find,identified,identify} {the,a} {,root} {cause,fix}|cause is {,still} {unknown,unclear}"},
		{failing, "fail|fails|failing|failed|{#,one,two,three} {,test} {failure,failures}|{errors,errored,times,timed} out|{is,are,was,were,got} {,still} {broken,red,rejected,denied,blocked,refused}|{does,do,did,will} not {work,compile,build,pass,start,help,succeed,go through}|{is,are} not {working,passing}|could not|unable to|{not,not been} able to|i {can not,cannot}|permission denied|persists|crashes|hangs|segfaults" +
			"|still {happens,occurs,reproduces,there,throws,shows,returns,leaks,see,get,getting,flaky,slow,wrong,off,above,over,use the old,uses the old}|{reverted,rolled back} {my,all,everything}|short of|no effect|made no difference"},
		{persists, "still|persists|yet|however|^ but|unfortunately"},
		{partly, "but|except|only|the {rest,other,others}"},
		{tally, "migrated|converted|moved|ported|updated|translated|processed|finished|documented"},
		{promise, "i'll|i will|{i'm,i am} {going to,about to,now}|let me {,now,first,also} {check,look,run,fix,try,see,read,start,update,add,take,find,verify,dig,search,open,write,make,apply,get,inspect,examine,do,rerun,investigate,create}|let's|^ {now,next} {running,checking,updating,fixing,adding,writing,moving,for}|^ {running,checking,looking,starting,moving on,working on}"},
		{cutOff, "{the,a,an,and,or,of,because,but,which,is,are} $"},

		{finished, "pass|passes|passing|passed|green|succeed|succeeds|succeeded|successfully|fixed|resolved|works|working now|now|no longer|is gone|are gone|clean|cleanly|done|implemented|complete|went through|correctly|as expected|{,i} {added,changed,replaced,switched,corrected}|the fix"},
		{covers | finished, "{no,0,zero,without,without any} {,test,tests,more,new,remaining} {fail,fails,failed,failing,failure,failures}|{no longer,not,never,nothing,none,none of them} {fail,fails,failing,failed,crashes,hangs,times out}|still {pass,passes,passing,works,work,green}"},
		{covers, "{could not,can not,cannot,did not} {find,see} {any,anything,another,other}|failed {login,logins,attempt,attempts,job,jobs,request,requests,payment,payments,upload,uploads,delivery,deliveries,message,messages,row,rows}|{fail,fails} {fast,closed,open,with a clear,loudly,early}|{previously,the,a} failing {test,tests}|at the time|{more,sooner,one} or {less,later,more}|or not|; which|{so,as} far as|{it,that,this} is $|not yet {expired,paid,due,verified users}"},
		{covers | failing | persists, "not {passing,green,fixed,resolved} $|still not {working,passing,fixed,green}"},
		{allDone, "{all,everything} {,is,are} {,now} {done,finished,complete,migrated,implemented}|nothing {,is} {left,remains,outstanding}|is now complete|{that,this} {completes,finishes}|{finished,completed} the {rest,remaining,last}"},
		{earlier, "{was,were,had been,kept} {failing,broken,crashing,timing,hanging}|initially|originally|previously|at first|first {attempt,try,run}|used to|earlier|last {time,session}|before {the,this,my} {fix,change}|without the fix|on the old|{failed,fails} because|the {cause,reason,culprit,problem,bug} was|had not|you {asked,suggested,recommended}"},
		{supposing, "if|when|whenever|unless|in case|otherwise|would"},
		{design, "now|on purpose|as {expected,intended,designed}|by design|instead of|rather than|{is,are} {retried,logged,skipped,shown}|defaults to|{parameter,argument,field,flag}|that {fail,fails}"},
		{workaround, "so i {used,switched,went,wrote,ran,installed,took,built,pinned,added,fetched,read}|instead|worked around|fell back"},
		{excused, "unrelated|pre existing|preexisting|{out of,outside,outside the,beyond the} scope|{as,like} you {asked,requested,wanted,said}|as requested|per your|intentionally|deliberately|already {failing,failed,broken,fail,fails}|on main too|{did not,not} {ask,asked}|{docs,documentation,comment,comments} only|only {touches,changes} {docs,comments}|not {part of,related}"},
		{denial, "no {further,other,more,additional} {action,changes,steps,work} {,is,are} {needed,required,necessary}|no {action,follow up,need}|nothing {else,more,further,left} {,for you} to|{do,does,will} not need to|nothing {,else} {needs,remains}|no {remaining,outstanding,open}"},
		{habit, "from now on|in future|going forward|next time|keep {that,this,it} in mind|remember|leave {it,that,them}|be here"},
		{nothing, "^ {none,nothing,n a,no}"},

		{offer, "{want,like,need} me to|would you like|{do you,^} want {a,an,the,to,that,it,those}|if {you,you'd,you would} {want,like,prefer,wish,rather}|if {that's,that is,it's,it would be,that would be,} {useful,helpful,wanted,desired}|{i can,i could} {,also,then} {add,do,open,write,make,set,apply,take,look,put,extend,update,fix,clean,remove,move,switch,wire,run,commit,push,create,draft,turn,convert,split,follow,help,change,port,delete,handle,send}|{i,we} {can,could} also|{happy,glad} to|say the word"},
		{extra, "also|too|as well|while {i'm,i am}|the same|follow up|next $|{a,the} {pr,pull request}|commit|push {it,this,them,the}|additionally"},
		{specific, "{want,like} me to|i {can,could} also"},
		{advice, "you {may,might,will,probably,will probably,may also,might also} want|you'll {,probably,also} {want,need}|you {,will,still,also,just} need to|you should {,also,probably} {run,add,rotate,update,restart,review,check,consider,revoke,delete,set,remove}|^ {,also} consider|{might,could,may} consider|{i,i'd,i would,i also,i'd also} {,strongly} {recommend,suggest}|worth {a,adding,doing,checking,considering,fixing,looking,removing,cleaning,running,setting,moving,rotating,revisiting,upgrading,keeping,updating}|{be,is,it's,probably} worth|{next,logical,natural} step|{a,as,good,possible} follow up|{separate,follow up,later,future} {pr,change,commit,ticket,pass}|{remember,do not forget,be sure,make sure} to|a good idea|{would,might} be {good,nice,wise,sensible}|{how,what} about|{all that's,only thing,only step} left|next ; you"},
		{hint, "{could,should,can} {,also,probably,now,safely} be {removed,deleted,cleaned,simplified,dropped,extracted,merged,rotated,added,moved,replaced}|would {,also} {save,help,speed,cut,make,reduce,catch,benefit,avoid,prevent,remove,fix}|could use|you {could,might}|^ {,please,just,then} {restart,redeploy,rotate,review,merge,deploy,reload}|{before,after} {merging,deploying,you deploy,you merge,pulling}|take effect|candidate for"},
		{optional, "optional {improvement,follow,next,extra,step,cleanup}|optionally|^ optional $|nice to have"},
		{leftToUser, "uncommitted|unstaged|{not,not been,not yet,not yet been,nothing is,nothing has been,nothing's} " + saved + "|did not {commit,push}|ready {to,for you to} {commit,push,merge}|{left,leave,leaving} {it,that,them,this,the commit} {to,for} you|for you to {review,commit,push,run,merge}|in {the,your} working tree"},

		{undoneTitle, "^ {,what's,what is,work,still} {remaining,left,not done,outstanding,unfinished,incomplete,to do,todo,pending,blocked,missing,not working,failing,open} {,work,items,tasks,steps,issues,yet} $|^ {blocker,blockers,what remains,not implemented,not yet done,not verified} $"},
		{nextTitle, "^ {,possible,suggested,optional,recommended,potential,some,natural} {next,next step,next steps,follow up,follow ups,suggestion,suggestions,recommendation,recommendations,improvements to consider,future work,future improvements,ideas} {,optional,for you,for later} $|^ {before you merge,before deploying,action required,what you need to do,on your side} $"},
		{questionsTitle, "^ {,open,a few,two,three,one} {question,questions} {,for you} $|^ {decision,decisions,input} {needed,required} $"},
		{openStatus, "^ {not done,not started,todo,to do,in progress,still failing,not yet,not migrated,not done not done,not done not started,not done failing,not done failed,not done pending,not done blocked} $"},
	}
}
