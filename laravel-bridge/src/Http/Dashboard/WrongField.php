<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

use QueenMonitor\Native\Unavailable;

/** A refusal that is shown beside its field. */
final class WrongField extends Unavailable
{
    public function __construct(
        public readonly string $field,
        Unavailable $refusal,
    ) {
        parent::__construct($refusal->kind, $refusal->cause, $refusal->cure);
    }
}
