// Tells the words that follow “password” in code and prose from those that people choose as one.

function setOf(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/));
}

const GRAMMAR = setOf(`
  a about above after again all already also always an and another any anything are as at be because been before being
  below between both but by can cannot could did do does don each either else even ever every everywhere for from had has
  have here how if in inside instead into is isn it its just least less may might more most must neither never no none
  nor not nothing now of off on once only onto or other our out over per please rather same shall should since so some
  something somewhere elsewhere still such than that the their them then there these they this those through to too
  under unless until up upon very via was we were what whatever when where whether which while who why will with within
  without would yet you your`);

const TRADE = setOf(`
  absent access account add address admin allow alpha anonymous api app application argument args array ask async auth
  auto await back backend bad base basic bearer bcrypt beta bit blank blob body bool boolean box broken browser buffer bug
  build button byte cache call callback candidate case change char character check choose class clean clear cli client code
  column command common compare complex config confirm console const constant content context continue control cookie copy correct
  create credential current custom data database date db debug default delete demo deny dev dict different digest digit
  disable display docker doc done draft dummy dynamic edit email empty enable end enforce enter entry enum env environment
  error event example exist expire expiry export external fail failure fake false fetch field file filter fine first fix flag
  flow forgot forgotten form format frontend full func function generate get given global gone good guard guest handle
  handler hard hash header help helper hidden hide hint hold host http https id idea import include incorrect index info
  inherit input insecure int integer interface internal invalid issue item json jwt keep kept key keychain keyring keyword
  known label last latest leak legacy length let letter limit line link list literal live load local localhost log logic
  login logout long lookup lost low lowercase main make manager mandatory manual map mask match max message meter method
  middleware min minimum maximum mismatch mock mode model module mysql name native need new next nil normal note null number oauth object ok
  okay old one opaque open option optional output page pair param parameter parse parser pass passphrase passwd password
  path pattern payload phone pin placeholder plain plaintext policy port postgres postgresql present prevent print private
  problem proceed prod profile prompt prop provide provider proxy public pwd query random raw read ready real recovery redis
  redirect refactor refresh reject remove renew replace request require reset response result retry return reuse revoke
  right role root rotate route rule run safe salt sample save schema scope screen script scrypt secret secure see self
  send sensitive sent server service session set setup share short show shown side sign signup simple size skip source
  spec sqlite stage stale standard start state static status stdin step storage store str strength strict string strong
  style support switch symbol sync system table tbd temp temporary test text time timeout title todo toggle token true
  try two type undefined unique unknown unsafe unset update uppercase url use user username util val valid validate
  validator value var varchar variable vault verbose verify version view visible void wait warn weak web work write
  written wrong yes`);

/** Such words describe a password more often than they are one. */
const DESCRIBING =
  /^[a-z]{3,}(?:ed|ing|ly|[ts]ion|ment|[ai]ble|ity|ive|ness|less|ful|ous|ary|[ae]nce|ic|al|i[sz]e)$/;

export function wordsIn(text: string): string[] {
  return (text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
}

export function isGrammar(word: string): boolean {
  return GRAMMAR.has(word);
}

function isCommon(word: string): boolean {
  return GRAMMAR.has(word) || TRADE.has(word) || TRADE.has(word.replace(/s$/, '')) || DESCRIBING.test(word);
}

/** True of `required` and `case-sensitive`, but not of `sunshine` or `correct-horse-battery`. */
export function isOrdinaryWording(text: string): boolean {
  const words = wordsIn(text);
  return words.filter(isCommon).length * 2 >= words.length;
}
