#include "text/question.hpp"

#include "base/utf8.hpp"
#include "text/language.hpp"
#include "text/script.hpp"

namespace ds {
namespace {

// These words come on top of each language's stop words. The earlier language wins a tie.
struct Fillers {
    std::string_view code;
    std::string_view words;
};

constexpr auto all_fillers = std::to_array<Fillers>({
    {"en",
     "anybody anyone aren't can't cannot didn't doesn't doing don't get he her him his how's i'd "
     "i'm i've isn't it's let many may might much must myself please shall she somebody "
     "someone something us want what's where's whether who's whom whose won't"},
    {"de",
     "bekomme bin bitte darf denn du finde gibt habe haben ihr können mache machen meine meinem "
     "meinen meiner meines mich mir muss möchte soll um uns unser unsere viel viele wann warum "
     "welche welchem welchen welcher welches wen wer wieso wieviel wofür woher wohin"},
    {"fr",
     "ai combien dois doit est-ce faire faut faut-il j'ai ma me mes moi ne notre on où pas peut "
     "peut-on peux pourquoi puis-je qu'est-ce quand quelle quelles quels quoi se veux"},
    {"es",
     "a cual cuando cuál cuáles cuándo cuánto cuántos debo donde dónde hacer hago hay me mis "
     "necesito puede puedo quien quiero quién tengo yo"},
    {"it",
     "a chi ci cosa devo dove faccio fare ho io mi mia mio perché posso può qual quale quali "
     "quando quanti quanto voglio"},
    {"pt",
     "devo eu fazer faço me meu minha onde pode posso preciso quais qual quando quanto quantos "
     "quem quero tenho"},
    {"nl", "doe heb hoeveel je kan kun mag mijn moet waar waarom wanneer we welk welke wie wil"},
    {"sv", "du får gör man min mina mitt måste när ska var varför vem vi vilka vilken vill"},
    {"da", "du gør hvem hvilke hvilken hvor hvorfor hvornår man min mine mit må skal vi vil"},
    {"no", "du gjør hvem hvilke hvilken hvor hvorfor man min mine mitt må når skal vi vil"},
    {"fi", "kuinka kuka miksi milloin minun missä mistä mitä onko voin voinko"},
    {"hu", "hol ki kell lehet mi mikor mit miért tudok"},
    {"ro", "cine când cât eu pot unde"},
    {"tr", "ben hangi kaç kim mi mu mü mı neden nedir nerede"},
    {"id", "apa apakah bagaimana berapa bisa cara kapan mana mengapa saya siapa"},
    {"ca", "com on puc quan quin quina què"},
    {"pl", "co dlaczego do gdzie ile ja jaki jakie kiedy kto mogę można mój na"},
    {"ru", "где зачем какая какие какой когда кто ли мне могу можно мой нужно почему сколько"},
    {"uk", "де коли мені можна мій скільки хто чи чому який"},
    {"ar", "أين كم كيف لماذا ماذا متى هل يمكن يمكنني"},
    {"hi", "कब कहाँ कैसे कौन क्या क्यों मैं"},
    {"ja", "何 方法 私 教え 教えて 仕方 知り"},
    {"zh",
     "一下 一个 为什么 么 什么 什麼 你 可以 吧 呢 哪 哪些 哪里 哪裡 嗎 多少 如果 应该 怎么样 怎样 "
     "怎樣 怎麼 "
     "想 我 我们 我們 我的 才能 把 方法 有 為什麼 能 要 該 請 請問 该 请 请问 谁 这 那 需要"},
    {"ko",
     "거 것 나 내 누가 되나요 몇 무엇 무엇인가요 뭐 뭐예요 뭔가요 방법 방법은 수 싶어요 알려주세요 "
     "어느 어디 "
     "어디서 어디에 어디에서 어떤 어떻게 언제 얼마나 왜 있나요 있습니까 저 제 하나요 하는 하려면 "
     "하면 할 합니까 해야"},
    {"th", "ที่ไหน ทำไม ยังไง อย่างไร อะไร ได้ ไหม"},
});

// Japanese writes its particles and endings in hiragana, and the words that matter mostly
// otherwise.
bool is_hiragana(std::string_view term) {
    return std::ranges::all_of(code_points(term),
                               [](char32_t code) { return code >= U'ぁ' && code <= U'ゟ'; });
}

bool is_filler_in(const Fillers& fillers, std::string_view term) {
    return is_stop_word_of(fillers.code, term) || is_listed(term, fillers.words) ||
           (fillers.code == "ja" && !is_ascii(term.front()) && is_hiragana(term));
}

QuestionLanguage language_by_script(std::span<const std::string> terms,
                                    std::string_view preferred) {
    QuestionLanguage found;
    for (const std::string& term : terms) {
        for (const char32_t code : code_points(term)) {
            switch (kind_of(code)) {
            case Character::kana:
                return {"ja", true};
            case Character::hangul:
                return {"ko", true};
            case Character::thai:
                return {"th", true};
            case Character::ideograph:
                found = {preferred == "ja" ? "ja" : "zh"};
                break;
            default:
                break;
            }
        }
    }
    return found;
}

}  // namespace

bool is_filler(std::string_view term, std::string_view code) {
    const auto* fillers = std::ranges::find(all_fillers, code, &Fillers::code);
    return fillers != all_fillers.end() && is_filler_in(*fillers, term);
}

bool is_filler_anywhere(std::string_view term) {
    return std::ranges::any_of(all_fillers,
                               [&](const Fillers& fillers) { return is_filler_in(fillers, term); });
}

QuestionLanguage language_of_question(std::span<const std::string> terms,
                                      std::string_view preferred) {
    if (const QuestionLanguage found = language_by_script(terms, preferred); !found.code.empty()) {
        return found;
    }
    QuestionLanguage best;
    ptrdiff_t most = 0;
    for (const Fillers& fillers : all_fillers) {
        const ptrdiff_t votes = std::ranges::count_if(
            terms, [&](const std::string& term) { return is_filler_in(fillers, term); });
        if (votes > most) {
            best = {fillers.code, true};
            most = votes;
        } else if (votes == most && votes > 0) {
            best = {fillers.code == preferred ? fillers.code : best.code, false};
        }
    }
    // One word is weak evidence: "man" and "die" are German stop words, and English words too.
    return most > 1 || best.code == "en" || best.code == preferred ? best : QuestionLanguage();
}

}  // namespace ds
