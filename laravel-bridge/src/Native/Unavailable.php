<?php

declare(strict_types=1);

namespace QueenMonitor\Native;

use QueenMonitor\Text\Mask;
use RuntimeException;

/** The numbers cannot be had. The message is the cause and then the cure, and never holds a secret. */
class Unavailable extends RuntimeException
{
    public readonly string $cause;

    /** Empty if there is no advice to give. */
    public readonly string $cure;

    /** @param string $kind extension, settings, invalid, spool, unreachable, unavailable, refused, damaged or newer */
    public function __construct(
        public readonly string $kind,
        string $cause,
        string $cure = '',
    ) {
        $this->cause = Mask::setting($cause);
        $this->cure = Mask::setting($cure);
        parent::__construct(trim("{$this->cause} {$this->cure}"));
    }
}
