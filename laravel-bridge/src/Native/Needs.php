<?php

declare(strict_types=1);

namespace QueenMonitor\Native;

/** What a request depends on. The table in crates/monitor/src/ask/requests.rs gives each request one. */
enum Needs
{
    /** It is answered without the store. */
    case Nothing;

    /** The store, but not what workers publish. */
    case Store;

    /** The Queen broker that it names. */
    case Broker;

    /** What workers publish, so the store is refreshed first. */
    case Figures;

    /** The store is refreshed first, but the history or the request itself gives an answer without it. */
    case FiguresIfAny;
}
