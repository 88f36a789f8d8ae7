<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Facts;

enum ListingState: string
{
    case Complete = 'complete';

    /** The driver or its server has no way to list queues. */
    case Unsupported = 'unsupported';

    /** The search takes several runs, and has not reached its end. */
    case Partial = 'partial';

    case Failed = 'failed';
}
