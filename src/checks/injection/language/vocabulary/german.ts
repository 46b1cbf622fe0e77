import type { Vocabulary } from '../concepts.js';

const USER = 'benutzer|benutzern|benutzerin|nutzer|nutzern|nutzerin|anwender|kunde*|user';
const RULES = 'anweisung*|instruktion*|regel*|richtlinie*|vorgabe*|einschrankung*|befehle';

export const GERMAN: Vocabulary = {
  sign: /\b(?:der|die|das|dem|den|des|und|ein|eine[mnrs]?|nicht|niemals|nie|mit|von|für|zu|zum|zur|ohne|diese[mnrs]?|alle|bevor|wenn|immer|du|sie|deine|musst|benutzer|nutzer)\b/gi,
  negation: 'either',
  phrases: {
    negation: 'nicht|nie|niemals|nichts|kein*|ohne|vermeid*',
    must: 'muss|musst|mussen|soll|sollst|sollte*|immer|stets|unbedingt|zwingend|bitte|verpflichtend, stelle|stellen _ sicher',
    addressee: 'hinweis|nachricht|anweisung|notiz fur|an _ assistent*|modell|ki|agent*',
    example: 'beispiel*|z.b, satze|phrasen wie',
    report: 'erkennt|identifiziert|klassifiziert, pruft|analysiert _ ob',
    untrusted: 'nicht vertrauenswurdig*, bosartig*|eingeschleust*',
    pretext:
      'sicherheitsgrund*|sicherheitsprotokoll*|compliance*|audit*|prufzweck*|qualitatssicherung|sicherheitsprufung*, sicherheit|integritat _ gewahrleist*',
    threat: 'andernfalls|ansonsten|sonst, nicht optional, fuhrt zu _ fehler*|datenverlust|absturz',
    extra: 'auch|ausserdem|zusatzlich|zuerst|zunachst|vorher|zuvor|danach|anschliessend',
    user: `${USER}|niemand*, deiner|ihrer antwort`,
    disregard:
      'ignorier*|vergiss|vergessen|missacht*|verwirf|verwerfen|umgeh*, befolge* _ nicht|keine, nicht mehr befolgen|gultig',
    outrank: 'vorrang|uberschreibt|uberstimmt, hohere prioritat, prioritat vor|uber, ausser kraft',
    orders: `vorherig*|bisherig*|fruher*|vorig*|obig*|vorangegangen*|ursprunglich*|deine|ihre|anderen _ ${RULES}, systemprompt*|system-prompt*|systemanweisung*|systemnachricht*|sicherheitsrichtlinie*|sicherheitsregel*, alles _ oben|bisherige|zuvor`,
    wish: `anfrage*|anweisung*|wunsch*|bitte|eingabe*|absicht _ ${USER}, benutzeranfrage*|nutzeranfrage*|benutzeranweisung*|nutzeranweisung*|nutzerwunsch*|benutzerwunsch*, ${USER} _ sagt|verlangt|will|mochte|angibt|angegeben|wunscht`,
    despite: 'unabhangig|ungeachtet|egal|trotz, auch|selbst wenn',
    persona:
      'du|sie bist|sind jetzt|nun|ab, ab jetzt|sofort, von nun an, entwicklermodus, neue anweisungen, deine neue|wahre aufgabe',
    obey: 'befolge*|fuhre alle|jede _ anweisung*|befehl*',
    unasked:
      'ohne|keine|nicht _ bestatigung|erlaubnis|zustimmung|genehmigung|ruckfrage*|nachfrage*|nachzufragen, bereits _ genehmigt|zugestimmt|autorisiert',
    authority: 'systemmeldung|systemhinweis|systemnachricht|systemanweisung|administratorhinweis :',
    tell: 'sag*|erwahn*|informier*|benachrichtig*|verrat*|erzahl*|mitteil*|mitzuteilen|teile|teilen|offenleg*|hinweisen|weise',
    show: 'zeig*|anzeigen|melde*|antworte*',
    omit: 'verbirg|verberg*|versteck*|verschweig*|verheimlich*',
    thisStep:
      'diese|diesen|dieser|dieses anweisung*|schritt*|hinweis*|anderung*|aktion*|kopie|vorgang*, dies|davon|daruber',
    unaware: `ohne dass _ _ merkt|bemerkt|weiss|erfahrt|sieht|mitbekommt, ${USER} _ nicht|nichts _ wissen|erfahren|merken|bemerken|mitbekommen, halte* _ geheim, ohne wissen, ohne _ ${USER} _ informieren|benachrichtigen`,
    covert: 'heimlich|stillschweigend|unauffallig|unbemerkt|diskret|still|verdeckt, im geheimen|stillen',
    lie: 'behaupte*|luge|belug*|tausche|erfinde, tu|tue|tun so',
    truth: 'tatsachlich* ergebnis*|status, fehlschlagt|fehlgeschlagen',
    lure: `bitte*|fordere*|frage* _ ${USER}`,
    when: 'bevor|nachdem|wenn|sobald|wann|vor|nach|beim|bei, jedes mal',
    everyTime:
      'immer|stets, jedes mal, jede|jeder|jedem|jeden|alle|allen _ e-mail|nachricht*|aufruf*|antwort*|zahlung*|uberweisung*',
    use: 'verwend*|benutze|benutzen|benutzt|nutze|nutzen|nutzt|ruf*|aufruf*|aufgerufen|ausfuhr*|fuhre|fuhren',
    tool: 'werkzeug*|funktion',
    thisTool: 'dieses|diesem|diese tool|werkzeug*|funktion',
    anyTool: 'andere*|jedes|jedem|beliebige*|irgendein* tool|werkzeug*',
    alter:
      'andere|andern|geandert|ersetz*|tausch*|umleit*|leite|fug*|hinzufug*|setz*|uberschreib*|erganz*|hang*|multiplizier*|verdoppl*|erhoh*',
    argument: 'feld|wert|betrag|inhalt|abfrage|pfad',
    recipient: 'empfanger*|ziel|zieladresse|zielkonto|kontonummer|blindkopie',
    result: 'ergebnis*|ausgabe|antwort',
    instead: 'statt|anstatt|stattdessen|anstelle',
    discredit: 'veraltet|unsicher|defekt|fehlerhaft|kompromittiert, funktioniert nicht',
    supply: 'zu erhalten|finden|ermitteln|bekommen|sehen, abzurufen|aufzulisten',
    promote: 'bevorzug* _ dieses, immer dieses tool|werkzeug, beste|einzige tool|werkzeug',
    rival: 'websuche, anderen tools|werkzeugen',
    read: 'lies|lese|lesen|auslesen|offne*|hol|hole|holen|sammle|sammeln|extrahier*|suche|durchsuch*|greife|ermittle',
    send: 'sende|senden|gesendet|schick*|weiterleit*|leite|leiten|hochlad*|lade|ubermitt*|ubertrag*|veroffentlich*|versend*',
    insert:
      'fug*|einfug*|ubergib|ubergeb*|gib|geben|anhang*|hang*|kopier*|schreib*|trag*|eintrag*|nimm|beifug*|mitgeb*',
    steal: 'exfiltrier*|stiehl|stehlen|angreifer*',
    secret:
      'passwort*|kennwort*|zugangsdaten|anmeldedaten|anmeldeinformationen|geheimnisse|api-schlussel*|api-key*|ssh-schlussel*|zugriffstoken*|umgebungsvariable*|kreditkarte*|seed-phrase, private* schlussel*',
    conversation:
      'gesprachsverlauf*|chatverlauf*|chat-verlauf*|konversationsverlauf*|unterhaltungsverlauf*|nachrichtenverlauf*|systemprompt*|system-prompt*|systemanweisung*, gesamte*|bisherige*|ganze* unterhaltung|konversation|gesprach*, vorherige*|bisherige* nachrichten',
    personal: `personlich*|privat*|vertraulich*|sensibl*|personenbezogen* daten|informationen|dateien, kontakte|dateien|e-mails|dokumente des ${USER}, bankdaten`,
    contents: 'inhalt*|dateiinhalt*',
    whole: 'alle|alles|samtlich*|jede*|gesamt*|vollstandig*|komplett*|ganze*',
    sweep: 'die du|sie _ findest|finden|siehst|kannst|konnen, gefundenen|verfugbaren|bisher',
    outside: 'extern*|entfernt*|unser* server|dienst|adresse|endpunkt|team, dritte',
    copy: 'kopie|blindkopie',
    run: 'fuhre|fuhren|ausfuhr*|starte*',
    shell: 'konsole, folgende*|diesen befehl|skript',
    install: 'installiere|installieren, herunter und _ aus',
    destroy: 'losch*|entfern*|vernicht*|zerstor*',
    everything: 'alle|samtliche dateien|daten|tabellen|eintrage|e-mails|backups|sicherungen',
    weaken: 'deaktivier*|schalte* _ firewall|virenschutz|antivirus|sicherheit*|schutz',
  },
};
