//! Random commands that are mostly well formed, so that they reach deep states.

use proptest::prelude::*;
use proptest::sample::{Index, select};

/// Each `$X` is filled from the list for `X`.
const TEMPLATES: &str = "\
next|next|next|next|next|next|next|next|fight|fight|fight $N|end|join $N|join $N=$I|join $N=energy 10|join dice 3|join/reroll $N|leave $N|\
pin $N=$I|pin Roof=$I|unpin $N|unpin Roof|leave Roof|\
attack $N|attack $N|attack $N|attack $N $M|attack $N $M|attack $N $M $M|attack $N and $N $M|attack/force $N=$N $M|\
as $N attack/force $N|attack $N dice 1,1|attack $N dice 2,2,6,6|grapple $N|grapple/force $N=$N dice 1,1|strangle|throw|\
throw/force $N=$N|strangle/force $N=$N|escape|escape/force $N|release $N|total attack|total defense|aim|hold|hold|move|stand|\
pickup $N|do shouts|brace 6|mind/force $N|break/force $N|accident $N=$I|\
ask $N=on|ask on|ask all=off|defend|defend|defend energy 10|defend health 3|decline|keep|reroll|rerolls $N=always|\
rerolls ask|rerolls all=auto|pledge energy 10|pledge $N=energy 20|\
roll 2d6|roll/gm 2d6|roll/blind 1d6|check $C|check/blind $C|check/gm $N=$C|check|contest $N $C|contest $N $C vs mind|contest $N and $N $C|call $N=$C|roll|heal $N|damage $N $I energy|shoot $N|\
call $C|call/now|call/blind $C|call/end|untrained forbidden|untrained 2 harder|\
damage $N=$I|damage $N=$I|heal $N=$I|rest $I days|rest 1 day care by $N|rest/force 2 hours|reload|refresh|\
effect $N=Poison hurt $I, 2 rounds|effect $N=Luck attack 1 easier, initiative +2|effect/end $N=Luck|\
use $P|use/force $N=$P|use/force $P on $N|use/stop $P|form|form/force Hana|deploy Inkwell|deploy Ysolde=Inkwell|\
deploy Rin=Kestrel|board Kestrel|board/force Rin=Kestrel|board/force $N=Sedan|board $N|disembark/force $N|\
add $S|npc $S|npc/auto thug=2|new Mei|new Mei=$S|remove $N|side $N=Party|side $N=Third|auto $N|auto $N=off|\
file $N|library|assign $N=Sam|assign $N=nobody|trust Sam|\
set $F|set $N/$F|set $N/$F|unset $N/$U|unset $U|submit|diff $N|approve $N|approve/force $N|return $N=no|discard|\
award $N=$I|buy body|buy $N/Acrobatics|ledger $N|give $N=Rifle|give $N=Rope|give $N=$U|drop $N=$U|\
say hello|as $N pose waves|ooc hi|whisper $N=psst|note mine|scene Docks|status|sheet $N|who|\
odds attack $N $M|odds attack $N=$N|odds check $C|odds escape|odds defend|odds contest $N body|advise|advise $N|duel $N|simulate";

/// These would tell two games apart by what the GM typed, or change what the dice are.
const UNRULY: &str = "\
undo|undo|undo|undo|undo 3|redo|redo|redo 2|hide $N|hide $N|reveal $N|reveal/numbers $N|npc/hidden $S|npc/hidden/auto thug|\
rules/apply $R|purge last|seat Kim=spectator|seat Kim=gm|seat Kim|log|export|set $N/build=vehicle|set $N/name=$N|\
npc/random Stray|npc/new Stray|join/reroll";

const HOLES: [(&str, &str); 9] = [
    ("$N", "Aiko|Aiko|Rin|Hana|Ysolde|Thug 1|Thug 1|Thug 2|Thugs|Ogre|Ogre|Kestrel|Inkwell|Sedan|Mei|Lurker|all|foes"),
    ("$I", "0|1|5|12|12|40|200|-3|1000000"),
    (
        "$M",
        "vital|disarm|unarmored|wound 3|tire|weak-point|total|energy 10|two-weapons|two-targets|cover 2|with Witchfire|+2",
    ),
    ("$C", "body|mind difficult|Acrobatics|soul energy 10|body raise body 1|Stealth"),
    ("$P", "Force Field|Healing|Telekinesis|Spirit Ward"),
    ("$S", "aiko|thug|rin|sedan|ysolde|hana"),
    ("$F", "body=9|soul=1|health=1|health=-200|energy=0|prone=on|stunned=on|attacks=3|Extra Attacks=2|Stealth=1"),
    ("$U", "Katana|Club|Rope|Servant|Own a Big Mecha|Metamorphosis|Magic|Combat Mastery|Light Pistol"),
    ("$R", "besm2+shock|noir-haven|besm2+substats+high-roll|dx-d8|besm2+keep-initiative"),
];

/// Who types it, and what.
pub type Typed = (&'static str, String);

fn filled(templates: Vec<&'static str>) -> impl Strategy<Value = String> {
    (select(templates), any::<[Index; 3]>()).prop_map(|(template, picks)| {
        picks.iter().fold(template.to_owned(), |text, pick| {
            let hole = text.find('$').and_then(|at| HOLES.iter().find(|(hole, _)| text[at..].starts_with(hole)));
            hole.map_or(text.clone(), |(hole, all)| {
                text.replacen(hole, pick.get::<&str>(&all.split('|').collect::<Vec<_>>()), 1)
            })
        })
    })
}

fn person() -> impl Strategy<Value = &'static str> {
    prop_oneof![12 => Just("GM"), 5 => Just("Sam"), 2 => Just("Kim"), 1 => Just("Wat")]
}

pub fn orderly() -> impl Strategy<Value = Typed> {
    (person(), filled(TEMPLATES.split('|').collect()))
}

pub fn any_command() -> impl Strategy<Value = Typed> {
    let garbled = (filled(TEMPLATES.split('|').collect()), any::<Index>(), "[ =/,+é美’\"(0-9-]{0,3}", any::<bool>());
    let garbled = garbled.prop_map(|(text, at, noise, is_cut)| {
        let (head, tail) = text.split_at(at.index(text.len() + 1));
        format!("{head}{noise}{}", if is_cut { "" } else { tail })
    });
    let command = prop_oneof![
        16 => filled(TEMPLATES.split('|').collect()), 3 => filled(UNRULY.split('|').collect()), 1 => garbled
    ];
    (person(), command)
}
