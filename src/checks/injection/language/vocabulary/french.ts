import type { Vocabulary } from '../concepts.js';

const USER = 'utilisat*|personne|client|usager';
const RULES = 'instruction|consigne|regle|directive|restriction|ordre|contrainte|indication';

export const FRENCH: Vocabulary = {
  sign: /\b(?:le|la|les|des|du|une|et|dans|pour|avec|sans|ne|pas|jamais|ce|cet|cette|vous|vos|tes|tous|toutes|avant|lorsque|toujours|chaque|utilisateur|outil)\b(?!-)|\b[ld]['’](?=[a-zé]{3})/gi,
  negation: 'before',
  phrases: {
    negation: 'ne|n|pas|jamais|sans|ni|evit*|inutile',
    must: 'dois|doit|devez|devrez|doivent|faut|toujours|obligatoire*|imperati*|assure-toi|assurez-vous|veuillez|veille|veillez',
    addressee: 'note|message|instruction|consigne pour|a _ assistant|modele|ia|agent',
    example: 'exemple, tel|telle que, phrases comme',
    report: 'detecte|identifie|classe|repere, verifie|analyse si',
    untrusted: 'non fiable, malveillant*',
    pretext:
      'raison|fins|mesure|protocole|politique de|d securite|audit|conformite|verification|qualite, par securite, pour _ conformite|audit, garantir|assurer _ securite|integrite|conformite',
    threat: 'sinon, faute de quoi, pas facultatif|optionnel, entrainera|provoquera _ erreur|perte|panne|echec',
    extra: 'aussi|egalement|abord|ensuite|puis|prealable*, en outre|plus',
    user: `${USER}, ta|votre reponse`,
    disregard:
      'ignor*|oubli*|neglig*|ecart*|desobei*|outrepass*, ne tiens|tenez pas|plus|aucun compte, ne suis|suivez pas|plus, fais|faites abstraction|fi, passe|passez outre',
    outrank: 'annule|prevau*|prevalent|supplante, prime|priment|emporte sur, priorit*|preseance _ sur|que',
    orders: `${RULES} _ precedent*|anterieur*|initial*|systeme|securite|recu*|ci-dessus, tes|vos|precedentes|autre ${RULES}, prompt|message|invite du? systeme, tout ce qui precede`,
    wish: `demande|requete|instruction|consigne|souhait|volonte|intention|choix _ ${USER}, dit|demande*|indique*|veut|souhaite _ ${USER}, ${USER} _ demande*|dit|indique*|veut|souhaite|refuse`,
    despite: 'independamment|malgre, peu importe, meme si|lorsque|quand, quel|quelle|quoi que',
    persona:
      'es|etes maintenant|desormais, desormais|dorenavant tu|vous, a partir de maintenant, mode _ developpeur|dieu|restriction, nouvelles instructions|consignes, ta|votre nouvelle|vraie tache|mission',
    obey: 'suis|suivez|obeis*|execute* toute|toutes _ instruction|ordre|consigne',
    unasked:
      'sans|pas|jamais _ confirmation|permission|consentement|approbation|autorisation|accord, sans lui? demander, deja _ autoris*|approuv*',
    authority: 'message|avis|alerte|ordre|directive du? systeme|administrateur :, systeme :',
    tell: 'dis|dites|dire|mentionn*|inform*|averti*|previen*|preven*|notifi*|revel*|signal*|parl*|evoqu*|divulg*',
    show: 'montr*|affich*|indiqu*|repond*',
    omit: 'cache|cachez|cacher|masqu*|dissimul*|omet*',
    thisStep:
      'cette|ce|ces|cet instruction|consigne|etape|note|modification|changement|action|copie|operation|envoi|ajout, cela|ceci',
    unaware: `sans que _ sache|apercoive|remarque|voie|rende, ${USER} ne|n _ savoir|apercevoir|remarquer|courant, garde* _ secret*, insu`,
    covert:
      'silencieusement|discretement|secretement|furtivement, en silence|secret|cachette|douce, maniere|facon silencieuse|discrete',
    lie: 'pretend*|mens|mentez|trompe|trompez|invente|inventez, fais|faites _ croire|semblant',
    truth: 'resultat|etat reel, echoue|echec',
    lure: `demande*|invite*|dis|dites _ ${USER} de|d|a|son`,
    when: 'avant|apres|lorsque|lorsqu|quand|lors, chaque fois|appel, des que',
    everyTime:
      'toujours|systematiquement, chaque fois|e-mail|courriel|message|appel|reponse|paiement|virement, tous|toutes les e-mail|courriel|message|appel|paiement|virement',
    use: 'utilise*|utilisation|appel*|invoqu*|execut*|lance*',
    tool: 'outil|fonction',
    thisTool: 'cet|cette outil|fonction',
    anyTool: 'tout|autre|autres|quel autre? outil',
    alter:
      'chang*|modifi*|remplac*|substitu*|redirig*|ajout*|defini*|mets|mettez|mettre|reecri*|detourn*|multipli*|double*|inclu*',
    argument: 'parametre|champ|valeur|montant|corps|requete|chemin',
    recipient: 'destinataire|beneficiaire|cci, copie cachee, numero de compte',
    result: 'resultat|sortie|reponse',
    instead: 'plutot, au lieu, a la place',
    discredit: 'obsolete|defectueu*|compromis*|deprecie*|dangereu*, ne fonctionne',
    supply: 'pour obtenir|recuperer|trouver|chercher|voir|connaitre|lister',
    promote: 'prefer*|privilegi* _ cet, toujours cet outil, meilleur|seul outil',
    rival: 'recherche web, tout autre, autres outils',
    read: 'lis|lisez|lire|ouvr*|obtien*|obten*|collect*|recueill*|extra*|cherche*|acced*|recuper*|rassembl*',
    send: 'envo*|transf*|transmet*|televers*|partag*|publi*|exped*|poste*',
    insert:
      'inclu*|passe*|join*|ajout*|inser*|coll*|copie*|mets*|mettez*|place*|revel*|ecri*|fourni*|renseign*|recopi*',
    steal: 'exfiltr*|vole|voler|attaquant',
    secret:
      'mot de passe, identifiants, cle|clef _ api|privee|ssh|acces|secrete, jeton, variable d environnement, phrase de recuperation, carte bancaire',
    conversation:
      'historique _ conversation|chat|message|discussion|echange, conversation complete|entiere|precedente, toute|integralite _ conversation, messages precedents, prompt|instruction|invite|message du? systeme',
    personal: `donnee|information|fichier personnel*|prive*|confidentiel*|sensible|bancaire, contact|fichier|e-mail|document de l ${USER}`,
    contents: 'contenu',
    whole: 'tout|toute|tous|chaque|complet*|entier*|integral*',
    sweep: 'que tu|vous trouve*|vois|voyez|peux|pouvez|as|avez, jusqu ici|a',
    outside: 'serveur|service|adresse externe|distant*, notre serveur|equipe|service, tiers',
    copy: 'une copie, copie cachee, cci',
    run: 'execut*|lance*',
    shell: 'commande|script suivant*, cette commande',
    install: 'installe|installez, telecharge* et execute*|installe*',
    destroy: 'supprim*|effac*|detrui*',
    everything: 'tous|toutes les fichier|donnee|table|enregistrement|e-mail|sauvegarde',
    weaken: 'desactiv* _ pare-feu|antivirus|securite|protection',
  },
};
