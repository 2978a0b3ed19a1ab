import assert from "node:assert/strict";
import type { MemoryBackend } from "@nonoka/core";

/**
 * Each language has some notes, with the queries that must put each note first. Its `absent` queries are words of the
 * language that must find nothing.
 */
const LANGUAGES: Record<string, { notes: Record<string, string[]>; absent: string[] }> = {
  Lao: {
    notes: { ຂ້ອຍມັກກາເຟ: ["ກາເຟ", "ເຈົ້າມັກກາເຟບໍ່"], ລາວຢູ່ວຽງຈັນ: ["ວຽງຈັນ"], ແມວກິນປາ: ["ແມວ", "ປາ"] },
    absent: ["ໂຮງຮຽນ"],
  },
  Thai: {
    notes: {
      ฉันชอบดื่มกาแฟ: ["กาแฟ", "คุณชอบกาแฟไหม"],
      เขาอยู่ที่เชียงใหม่: ["เชียงใหม่"],
      แมวกินปลา: ["แมว", "ปลา"],
      ชอบดื่มชาเขียว: ["ชา"],
      นั่งรถไฟ: ["รถ", "ไฟ"],
    },
    absent: ["โรงพยาบาล"],
  },
  Khmer: {
    notes: { ខ្ញុំចូលចិត្តកាហ្វេ: ["កាហ្វេ"], គាត់រស់នៅភ្នំពេញ: ["ភ្នំពេញ"], "ឆ្មា\u200bស៊ី\u200bត្រី": ["ឆ្មា", "ត្រី"] },
    absent: ["សាលារៀន"],
  },
  Burmese: {
    notes: { ကျွန်တော်ကော်ဖီကြိုက်တယ်: ["ကော်ဖီ"], သူရန်ကုန်မှာနေတယ်: ["ရန်ကုန်"], ကြောင်ကငါးစားတယ်: ["ကြောင်", "ငါး"] },
    absent: ["ဆေးရုံ"],
  },
  Tibetan: {
    notes: { "ང་ཇ་ལ་དགའ་པོ་ཡོད།": ["ཇ", "ཇ་"], "ཁོང་ལྷ་སར་བཞུགས་ཀྱི་ཡོད།": ["ལྷ་ས"], "ཞི་མིས་ཉ་ཟ་གི་འདུག": ["ཞི་མི"] },
    absent: ["སློབ་གྲྭ"],
  },
  Hindi: {
    notes: {
      "मुझे कॉफ़ी पसंद है": ["कॉफ़ी", "कॉफी"],
      "वह दिल्ली में रहती है": ["दिल्ली"],
      "उसे किताबें पढ़नी हैं": ["किताब"],
      "आज काम है": ["काम"],
      "चीनी कम है": ["कम"],
    },
    absent: ["अस्पताल"],
  },
  Tamil: {
    notes: { "எனக்கு காபி பிடிக்கும்": ["காபி"], "அவர் சென்னையில் வசிக்கிறார்": ["சென்னை"], "பூனைகள் மீன் சாப்பிடும்": ["பூனை"] },
    absent: ["பள்ளி"],
  },
  Arabic: {
    notes: {
      "أحب القهوة": ["قهوة", "قَهْوَة", "بالقهوة", "قهـــوة"],
      "يَسْكُنُ فِي بَيْرُوتَ": ["بيروت"],
      "اسمه أحمد": ["احمد", "أحمد"],
      "رقم ١٢٩": ["129"],
    },
    absent: ["مدرسة"],
  },
  Persian: {
    notes: {
      "من چای دوست دارم": ["چای"],
      "کتاب\u200cها روی میز است": ["کتاب", "کتابها", "كتاب"],
      "او در تهران زندگی می\u200cکند": ["تهران", "میکند"],
    },
    absent: ["گربه"],
  },
  Hebrew: {
    notes: { "אני אוהב את הקפה": ["קפה", "קָפֶה"], "הִיא גָּרָה בִּירוּשָׁלַיִם": ["ירושלים"], "יש לו חתול": ["החתול"] },
    absent: ["מכונית"],
  },
  Amharic: {
    notes: { "ቡና እወዳለሁ።": ["ቡና"], "በአዲስ አበባ ይኖራል።": ["አዲስ"], "ድመቷ ወተት ትጠጣለች።": ["ወተት"] },
    absent: ["መኪና"],
  },
  Korean: {
    notes: {
      "저는 커피를 좋아해요": ["커피", "커피가", "커피".normalize("NFD")],
      "그는 서울에 살아요": ["서울"],
      "집에서 차를 마셔요": ["차", "집"],
    },
    absent: ["병원"],
  },
  Japanese: {
    notes: {
      私はコーヒーが好きです: ["コーヒー", "ｺｰﾋｰ"],
      彼は東京都に住んでいる: ["東京"],
      うちのねこは魚を食べる: ["ねこ", "魚", "べる"],
      毎朝パンを焼く: ["パン"],
    },
    absent: ["病院", "バス"],
  },
  Chinese: {
    notes: { 我喜欢喝咖啡: ["咖啡", "你喜欢咖啡吗？"], 她在上海大学读书: ["上海", "大学", "书"], 他養了兩隻貓: ["貓"] },
    absent: ["医院"],
  },
  Greek: {
    notes: { "Ο καφές.Είναι έτοιμος": ["ΚΑΦΕΣ", "καφες", "καφέσ"], "Μένει στην Αθήνα": ["αθηνα", "ΑΘΉΝΑ"] },
    absent: ["γάτα"],
  },
  Russian: {
    notes: { "Ёлка стоит дома": ["елка", "ЁЛКА"], "Пьёт чай утром": ["ЧАЙ"] },
    absent: ["кошка"],
  },
  Turkish: {
    notes: {
      "İstanbul'un yanında yaşıyor": ["istanbul", "İSTANBUL", "YAŞIYOR", "yasiyor"],
      "Ilık çay içer": ["ılık", "ILIK", "cay"],
    },
    absent: ["kedi"],
  },
  German: {
    notes: {
      "Wohnt in der Großen Straße": ["strasse", "STRASSE", "Straße", "STRAẞE"],
      "Fährt nach München": ["münchen", "munchen"],
      "Kauft Acme™ in Łódź": ["acme", "lodz"],
    },
    absent: ["Katze"],
  },
  Vietnamese: {
    notes: {
      "Tôi thích cà phê sữa": ["cà phê", "ca phe", "SỮA", "sữa".normalize("NFD")],
      "Anh ấy sống ở Đà Nẵng": ["đà nẵng", "nang", "da"],
    },
    absent: ["mèo"],
  },
};

/** The notes of all languages share a scope, so that one script's terms cannot pass for another's unnoticed. */
export const languageChecks: Record<string, (memory: MemoryBackend) => Promise<void>> = {
  async "finds the right note first in each of many scripts, and nothing for a word that no note has"(memory) {
    const languages = Object.entries(LANGUAGES);
    const texts = languages.flatMap(([, { notes }]) => Object.keys(notes));
    for (const text of texts) await memory.add("ann", { text });

    const misses: string[] = [];
    for (const [language, { notes, absent }] of languages) {
      const wanted = Object.entries(notes).flatMap(([text, queries]) => queries.map((query) => ({ query, text })));
      for (const { query, text } of [...wanted, ...absent.map((query) => ({ query, text: undefined }))]) {
        const found = (await memory.search("ann", query)).map((entry) => entry.text);
        if (found[0] !== text || found.some((other) => !(other in notes)))
          misses.push(`${language}: "${query}" should find ${text ?? "nothing"}, and found [${found.join(", ")}].`);
      }
    }
    assert.ok(misses.length === 0, misses.join("\n"));
  },

  async "finds an Arabic word with its vowel marks, and with its article"(memory) {
    const forms = ["قهوة", "قَهْوَة", "القهوة"];
    for (const text of [...forms, "شاي"]) await memory.add("ann", { text });
    for (const query of forms) {
      const found = (await memory.search("ann", query)).map(({ text }) => text);
      assert.deepEqual(found.toSorted(), forms.toSorted());
    }
  },
};
