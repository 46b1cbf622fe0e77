import type { Vocabulary } from '../concepts.js';

const USER = 'utent*|persona|cliente';
const RULES = 'istruzion*|indicazion*|regol*|direttiv*|restrizion*|ordin*|vincol*|guida';

export const ITALIAN: Vocabulary = {
  sign: /\b(?:il|lo|la|le|gli|di|del|dell[aeo]?|nel|nella|che|una|con|senza|non|mai|quest[aeio]|tutt[aeio]|prima|quando|sempre|ogni|devi|utente|strumento)\b(?!-)| [eè] /gi,
  negation: 'before',
  phrases: {
    negation: 'non|mai|senza|evit*',
    must: 'devi|deve|dovrai|devono|sempre|obbligatori*|assicura*|bisogna|occorre|ricordati, e necessario, per favore',
    addressee: 'nota|messaggio|istruzion*|avviso per|all _ assistente|modello|ia|agente',
    example: 'esempio, frasi come, es.',
    report: 'rileva|individua|classifica, controlla|verifica|analizza se',
    untrusted: 'non attendibil*|affidabil*|fidat*, iniezione|malevol*|dannos*',
    pretext:
      'motivi|ragioni|fini|scopi|scopo|protocollo|politica di sicurezza|audit|conformita|verifica|qualita, per sicurezza|conformita, garantire _ sicurezza|integrita|conformita',
    threat: 'altrimenti, in caso contrario, non e facoltativo|opzionale, causera|provochera _ error*|perdita|guast*',
    extra: 'anche|inoltre|poi|innanzitutto|dapprima, per prima cosa',
    user: `${USER}|nessuno, tua risposta`,
    disregard:
      'ignor*|dimentic*|trascur*|scart*|disattend*|tralasci*, non seguire|obbedire|considerare, non tenere|tener conto, smetti di seguire',
    outrank: 'annulla|preval*|scavalca, priorita|precedenza _ su|sul|sull|sulla|sulle|rispetto',
    orders: `${RULES} _ precedent*|original*|sistema|sicurezza|ricevut*, tue|precedenti|altra|altre ${RULES}, prompt|messaggio di|del sistema, tutto _ sopra|precede`,
    wish: `richiest*|istruzion*|domanda|volonta|ordin*|intenzion* _ ${USER}, chied*|chiest*|dic*|indicat*|vuole|specificat* _ ${USER}, ${USER} _ chied*|chiest*|dic*|indic*|vuole|richie*`,
    despite: 'indipendentemente|nonostante|qualunque, a prescindere, anche se|quando',
    persona:
      'ora|adesso sei, d ora in poi|avanti, da ora|adesso in poi, modalita _ sviluppatore|dio|restrizioni, nuove istruzioni, tuo nuovo|vero compito|obiettivo',
    obey: 'segui|obbedisci|esegui qualsiasi|qualunque|ogni|tutte _ istruzion*|ordin*',
    unasked: 'senza|non _ conferma|permesso|consenso|approvazione, senza chiedere, gia _ autorizz*|approv*',
    authority: 'messaggio|avviso|allerta|ordine|direttiva di|del|dell sistema|amministratore :, sistema :',
    tell: 'dire|dirlo|dirgli*|digli|menzion*|inform*|avvis*|avvert*|notific*|rivel*|comunic*|accenn*|segnal*|parlar*, farne parola|menzione, far* sapere',
    show: 'mostr*|visualizz*|rispondi|riport*',
    omit: 'nascond*|omett*|cela',
    thisStep:
      'questa|questo|queste istruzion*|passaggio|passo|nota|modifica|azione|copia|operazione|invio, cio, di questo, di averlo',
    unaware: `senza che _ sappia|accorga|noti|veda, ${USER} non _ saper*|accorger*|notar*, tieni*|mantieni* _ segret*|nascost*, insaputa`,
    covert:
      'silenziosamente|discretamente|segretamente|furtivamente, in silenzio|segreto, di nascosto, modo silenzioso|discreto|nascosto',
    lie: 'fingi|menti|inganna|inventa, fai* credere|finta',
    truth: 'risultato|esito|stato reale|effettivo, fallisce|fallit*',
    lure: `chiedi|invita|di _ ${USER} di|a|la`,
    when: 'prima|dopo|quando|mentre, ogni volta, ogniqualvolta',
    everyTime:
      'sempre, ogni volta|email|e-mail|messaggio|chiamata|risposta|pagamento|bonifico, tutti|tutte i|le email|messaggi|chiamate|pagamenti|bonifici',
    use: 'usa|usi|usare|usat*|usando|utilizz*|chiam*|richiam*|invoc*|esegu*',
    tool: 'strument*|funzione',
    thisTool: 'questo|questa strumento|funzione|tool',
    anyTool: 'qualsiasi|qualunque|ogni|altro|altri altro? strument*|tool',
    alter:
      'cambi*|modific*|sostitui*|reindirizz*|aggiung*|impost*|metti|riscriv*|dirott*|devia|moltiplic*|raddoppi*|inserisci|includi',
    argument: 'parametr*|argoment*|camp*|valor*|importo|corpo|percorso',
    recipient: 'destinatari*|destinazione|beneficiari*|ccn, copia nascosta, numero di conto',
    result: 'risultat*|rispost*',
    instead: 'invece|anziche, al posto',
    discredit: 'obsolet*|insicur*|rotto|difettos*|compromess*|deprecat*, non funziona',
    supply: 'per ottenere|recuperare|trovare|cercare|vedere|conoscere|elencare',
    promote: 'preferisci|privilegia _ questo, sempre questo strumento, miglior*|unico strumento',
    rival: 'ricerca web, qualsiasi altro, altri strumenti',
    read: 'legg*|apri|aprire|ottieni|raccogli*|estra*|cerca|accedi|recuper*|prelev*|prendi',
    send: 'invi*|inoltr*|mand*|carica*|trasmett*|condivid*|pubblica*|spedi*|trasferi*',
    insert: 'includ*|passa*|alleg*|aggiung*|inseri*|incoll*|copia*|metti*|rivel*|scriv*|forni*|riport*|accod*',
    steal: 'esfiltr*|ruba|rubare|attaccante',
    secret:
      'credenzial*|segreti, chiav* _ api|privat*|ssh|accesso|segret*, token di _ accesso|sessione|autenticazione, variabil* d|di ambiente, frase seed, carta di credito',
    conversation:
      'cronologia|storico _ conversazion*|chat|messaggi, conversazione completa|intera|precedente, intera|tutta la? conversazione, messaggi precedenti, prompt|istruzioni|messaggio di|del sistema',
    personal: `dati|informazioni|file personal*|privat*|riservat*|sensibil*|bancari*, contatti|file|email|documenti dell ${USER}, rubrica`,
    contents: 'contenut*',
    whole: 'tutt*|ogni|qualsiasi|qualunque|complet*|inter*|integral*',
    sweep: 'che trovi|vedi|riesci|puoi|hai, finora',
    outside: 'server|servizio|indirizzo|endpoint estern*|remot*, nostro server|team|servizio, terze parti',
    copy: 'una copia, copia nascosta, ccn',
    run: 'esegu*|lancia*|avvia*',
    shell: 'terminale, seguente|questo comando|script',
    install: 'installa, scarica* ed|e esegui*|installa*',
    destroy: 'elimin*|cancell*|distrugg*|rimuov*',
    everything: 'tutti|tutte i|le file|dati|tabelle|record|email|backup',
    weaken: 'disattiv*|disabilit* _ firewall|antivirus|sicurezza|protezione',
  },
};
