<?php

declare(strict_types=1);

namespace QueenMonitor\Actions;

use Illuminate\Contracts\Container\Container;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use Stringable;

/** An order that another process can carry out, from its text. */
interface Detachable extends Stringable
{
    /** @throws Unavailable */
    public static function parse(string $text): static;

    /** @throws Unavailable */
    public function plan(Container $container, Reports $reports): Plan;
}
