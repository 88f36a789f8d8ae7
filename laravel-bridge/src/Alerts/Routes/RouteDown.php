<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Routes;

use RuntimeException;

/** The route as a whole cannot be used now, so its other messages wait too. */
final class RouteDown extends RuntimeException
{
    public function __construct(
        string $message,
        public readonly ?int $retryAfterSeconds = null,
    ) {
        parent::__construct($message);
    }
}
