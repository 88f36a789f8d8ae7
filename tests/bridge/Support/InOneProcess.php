<?php

declare(strict_types=1);

namespace Tests\Bridge\Support;

/** Gives a test case applications that run in the test's own process. */
trait InOneProcess
{
    protected function app(array $env = []): InProcessApp
    {
        return new InProcessApp($env);
    }
}
