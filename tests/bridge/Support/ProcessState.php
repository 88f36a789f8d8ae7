<?php

declare(strict_types=1);

namespace Tests\Bridge\Support;

use Illuminate\Console\Application as Artisan;
use Illuminate\Cookie\Middleware\EncryptCookies;
use Illuminate\Database\Eloquent\Model;
use Illuminate\Foundation\Application;
use Illuminate\Foundation\Bootstrap\HandleExceptions;
use Illuminate\Foundation\Bootstrap\RegisterProviders;
use Illuminate\Foundation\Console\AboutCommand;
use Illuminate\Foundation\Http\Middleware\ConvertEmptyStringsToNull;
use Illuminate\Foundation\Http\Middleware\PreventRequestForgery;
use Illuminate\Foundation\Http\Middleware\PreventRequestsDuringMaintenance;
use Illuminate\Foundation\Http\Middleware\TrimStrings;
use Illuminate\Http\Middleware\TrustProxies;
use Illuminate\Queue\Console\WorkCommand;
use Illuminate\Queue\Events\WorkerStopping;
use Illuminate\Queue\Queue;
use Illuminate\Support\Carbon;
use Illuminate\Support\Env;
use Illuminate\Support\Once;
use Illuminate\View\Component;
use RuntimeException;

/** What would end with a process, and must be put back where one process boots many applications. */
final class ProcessState
{
    private const FLUSHED = [
        AboutCommand::class,
        ConvertEmptyStringsToNull::class,
        EncryptCookies::class,
        PreventRequestForgery::class,
        PreventRequestsDuringMaintenance::class,
        RegisterProviders::class,
        TrimStrings::class,
        TrustProxies::class,
        WorkCommand::class,
    ];

    private readonly array $variables;

    private readonly array $handlers;

    private readonly array $ini;

    /** Remembers the present state, and then gives the process exactly these variables. */
    public function __construct(array $env, array $argv)
    {
        $this->variables = [getenv(), $_ENV, $_SERVER];
        $this->handlers = [get_error_handler(), get_exception_handler()];
        $this->ini = [date_default_timezone_get(), error_reporting()];
        self::setVariables($env, [], [...array_diff_key($_SERVER, getenv()), ...$env, 'argv' => $argv]);
        clearstatcache(true);
    }

    public function restore(Application $laravel): void
    {
        try {
            self::shutDown($laravel);
        } finally {
            self::resetLaravel();
            $this->resetPhp();
        }
        self::resetExtension();
    }

    private static function shutDown(Application $laravel): void
    {
        if ($laravel->isBooted()) {
            // A worker under `--once` leaves its stop to a shutdown function, which would run after the last test.
            $laravel['events']->dispatch(new WorkerStopping());
            foreach ($laravel['db']->getConnections() as $connection) {
                $connection->disconnect();
            }
        }
        $laravel->flush();
    }

    private static function resetLaravel(): void
    {
        foreach (self::FLUSHED as $class) {
            $class::flushState();
        }
        Artisan::forgetBootstrappers();
        Carbon::setTestNow();
        Component::flushCache();
        Component::forgetFactory();
        HandleExceptions::forgetApp();
        Model::clearBootedModels();
        Once::flush();
        Queue::createPayloadUsing(null);
    }

    private function resetPhp(): void
    {
        while (get_error_handler() !== $this->handlers[0]) {
            restore_error_handler();
        }
        while (get_exception_handler() !== $this->handlers[1]) {
            restore_exception_handler();
        }
        pcntl_alarm(0);
        foreach ([SIGALRM, SIGCONT, SIGINT, SIGQUIT, SIGTERM, SIGUSR2] as $signal) {
            pcntl_signal($signal, SIG_DFL);
        }
        date_default_timezone_set($this->ini[0]);
        error_reporting($this->ini[1]);
        ini_restore('display_errors');
        self::setVariables(...$this->variables);
    }

    /** The extension keeps its reader, with open files and connections, until it is given other settings. */
    private static function resetExtension(): void
    {
        $fault = queen_monitor_configure(json_encode([
            'interface' => QUEEN_MONITOR_INTERFACE,
            'application' => 'none',
            'folder' => '/dev/null',
            'store' => ['driver' => 'sqlite', 'path' => '/dev/null/none'],
        ]));
        $fault === null || throw new RuntimeException("The extension was not reset: {$fault}");
    }

    private static function setVariables(array $own, array $env, array $server): void
    {
        foreach (array_diff_key(getenv(), $own) as $name => $_) {
            putenv((string) $name);
        }
        foreach (array_diff_assoc($own, getenv()) as $name => $value) {
            putenv("{$name}={$value}");
        }
        [$_ENV, $_SERVER] = [$env, $server];
        // This drops Laravel's repository, which remembers the names that it has loaded from .env.
        Env::enablePutenv();
    }
}
