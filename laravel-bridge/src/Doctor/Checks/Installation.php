<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor\Checks;

use Illuminate\Contracts\Foundation\Application;
use QueenMonitor\Doctor\Evidence;
use QueenMonitor\Doctor\Finding;
use QueenMonitor\Doctor\Level;
use QueenMonitor\Native\Extension;
use QueenMonitor\Settings\Access;
use QueenMonitor\Settings\Settings;

final readonly class Installation implements Check
{
    /** The first release whose workers raise `JobAttempted`. */
    private const OLDEST_LARAVEL = '11.23.0';

    public function __construct(
        private Application $app,
        private Extension $extension,
        private Settings $settings,
    ) {}

    public function examine(Evidence $evidence): iterable
    {
        yield $this->extension();
        yield $this->laravel();
        yield from $this->settings();
        yield from $this->driver();
    }

    private function extension(): Finding
    {
        $problem = $this->extension->problem();
        $php = 'PHP ' . PHP_VERSION . ' (' . PHP_SAPI . ')';

        return $problem === null
            ? new Finding(
                'extension',
                Level::Ok,
                'The extension is loaded',
                "queen_monitor {$this->extension->version()} on {$php}.",
            )
            : new Finding(
                'extension',
                Level::Error,
                'The extension is missing or does not match the package',
                "{$problem} This is {$php}, with " . (php_ini_loaded_file() ?: 'no php.ini') . '.',
                'Install the release that matches the package, and load it for the command line and the web server alike.',
            );
    }

    private function laravel(): Finding
    {
        $version = $this->app->version();

        return preg_match('/^\d+\.\d+\./', $version) === 1 && version_compare($version, self::OLDEST_LARAVEL, '<')
            ? new Finding(
                'laravel_version',
                Level::Error,
                'Laravel is too old for attempts to be counted',
                "Laravel {$version} does not raise JobAttempted.",
                'Upgrade to Laravel ' . self::OLDEST_LARAVEL . ' or later.',
            )
            : new Finding('laravel_version', Level::Ok, 'Laravel is supported', "Laravel {$version}.");
    }

    /** @return iterable<Finding> */
    private function settings(): iterable
    {
        foreach ($this->settings->problems() as $problem) {
            yield new Finding(
                'settings',
                Level::Error,
                'A setting cannot be used',
                $problem,
                'Correct it, run config:cache again if you use it, and restart the workers.',
            );
        }

        if (!$this->settings->bool('counting')) {
            yield new Finding(
                'counting_off',
                Level::Warning,
                'Counting is turned off',
                "{$this->settings->whyNotCounting()}, so no attempt, failure or worker is recorded.",
                'Set QUEEN_JOB_METRICS=true and restart the workers.',
            );
        }

        $tokenBytes = strlen($this->settings->string('metrics.token') ?? '');
        if ($this->settings->bool('metrics.enabled') && $tokenBytes < Access::MIN_TOKEN_LENGTH) {
            yield new Finding(
                'metrics_token',
                Level::Error,
                'The metrics endpoint has no usable token',
                "QUEEN_METRICS_ENABLED is true, and QUEEN_METRICS_TOKEN has {$tokenBytes} of the "
                . Access::MIN_TOKEN_LENGTH
                . ' characters needed.',
                'Set QUEEN_METRICS_TOKEN to the output of: openssl rand -hex 32',
            );
        }

        $channel = $this->settings->string('log_channel');
        if ($channel !== null && config("logging.channels.{$channel}") === null) {
            yield new Finding(
                'log_channel',
                Level::Warning,
                'The job log has no channel to write to',
                "QUEEN_MONITOR_LOG_CHANNEL is \"{$channel}\", which config/logging.php does not define.",
                'Add that channel, or name one that exists.',
            );
        }
    }

    /** @return iterable<Finding> */
    private function driver(): iterable
    {
        $connection = (string) config('queue.default');
        $driver = config("queue.connections.{$connection}.driver");

        if (in_array($driver, ['sync', 'deferred', 'background'], true)) {
            yield new Finding(
                'sync_driver',
                Level::Warning,
                'Jobs do not go through a queue',
                "The default connection, {$connection}, has the {$driver} driver. Its jobs reach no worker and are not counted.",
                'Set QUEUE_CONNECTION to a real queue, such as database or redis, and start a worker.',
            );
        }
    }
}
