<?php

declare(strict_types=1);

namespace Tests\Support;

use PHPUnit\Framework\AssertionFailedError;

abstract class TestCase extends \PHPUnit\Framework\TestCase
{
    protected function tearDown(): void
    {
        Process::killAll();
    }

    protected function app(array $env = []): App
    {
        $app = new App($env);
        $app->sharesCompiledScripts = true;

        return $app;
    }

    /** A Redis that the test may stop, kill or set up as it likes. */
    protected function ownRedis(int $port, string ...$options): Process
    {
        $command = ['redis-server', '--bind', '127.0.0.1', '--port', $port, '--save', '', ...$options];
        $server = new Process($command, Testbed::folder());
        $this->eventually(static fn() => str_contains($server->output(), 'Ready to accept'));

        return $server;
    }

    /** Tries until `$check` neither fails an assertion nor returns false, and gives what it returned. */
    protected function eventually(callable $check, int $seconds = 90): mixed
    {
        for ($started = microtime(true);;) {
            $tried = microtime(true);
            try {
                $result = $check();
                $this->assertNotFalse($result, "Still not so after {$seconds} s.");

                return $result;
            } catch (AssertionFailedError $failure) {
                if ((microtime(true) - $started) > $seconds) {
                    throw $failure;
                }
            }
            // A check that starts processes would keep a core busy for all of a long wait.
            $pause = min(1, 3 * (microtime(true) - $tried), (microtime(true) - $started) / 5);
            usleep((int) (1e6 * max(0.1, $pause)));
        }
    }
}
