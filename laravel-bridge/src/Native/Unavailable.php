<?php

declare(strict_types=1);

namespace QueenMonitor\Native;

use QueenMonitor\Text\Mask;
use RuntimeException;

/** The numbers cannot be had. The message gives the cause and the cure, and never a secret. */
final class Unavailable extends RuntimeException
{
    /** @param string $kind extension, settings, invalid, spool, unreachable, unavailable, refused, damaged or newer */
    public function __construct(
        public readonly string $kind,
        string $message,
    ) {
        parent::__construct(Mask::setting($message));
    }
}
