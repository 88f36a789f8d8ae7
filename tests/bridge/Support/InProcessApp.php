<?php

declare(strict_types=1);

namespace Tests\Bridge\Support;

use Closure;
use Illuminate\Contracts\Console\Kernel as ConsoleKernel;
use Illuminate\Contracts\Http\Kernel as HttpKernel;
use Illuminate\Foundation\Application;
use Illuminate\Http\Request;
use LogicException;
use Symfony\Component\Console\Input\ArgvInput;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Testbed;

/**
 * An application that runs in the test's own process. Each command, request and `run()` boots it afresh.
 *
 * A test has one at a time, and a class that it declares needs a name that no other test in tests/bridge uses.
 */
final class InProcessApp extends App
{
    private static ?self $current = null;

    private static ?string $migratedDatabase = null;

    /** Called whenever it has booted. */
    public ?Closure $booted = null;

    public function __construct(array $env = [])
    {
        if (function_exists('proc_open')) {
            throw new LogicException('The package would start processes. Run: bin/phpunit tests/bridge');
        }
        [$this->path, self::$current] = [AppFolder::fresh(), $this];
        $this->env([
            'APP_KEY' => 'base64:' . base64_encode(random_bytes(32)),
            // Kept between runs, since OPcache takes no file that is newer than the process.
            'VIEW_COMPILED_PATH' => Testbed::root() . '/target/phpunit/views',
        ]);
        if (self::$migratedDatabase === null) {
            $this->artisan('migrate', '--force')->succeeded();
            self::$migratedDatabase = $this->read('database/database.sqlite');
        }
        $this->write('database/database.sqlite', self::$migratedDatabase)->env($env);
    }

    public function write(string $file, string $content): self
    {
        if (str_starts_with($file, 'app/') && !in_array($this->read($file), ['', $content], true)) {
            throw new LogicException("PHP may have loaded another {$file} already. Give this class its own name.");
        }

        return parent::write($file, $content);
    }

    public function artisan(string ...$arguments): CommandResult
    {
        return $this->answering('', ...$arguments);
    }

    /** Runs a command whose user types this. */
    public function answering(string $typed, string ...$arguments): CommandResult
    {
        $input = new ArgvInput($argv = ['artisan', ...$arguments]);
        $input->setStream(fopen('data:text/plain;base64,' . base64_encode($typed), 'r'));

        return $this->boot(
            [],
            $argv,
            static fn(Application $laravel) => new CommandResult($argv, static function ($output) use (
                $laravel,
                $input,
            ): int {
                $kernel = $laravel->make(ConsoleKernel::class);
                $kernel->terminate($input, $status = $kernel->handle($input, $output));

                return $status;
            }),
        );
    }

    /** The worker's limit would otherwise be held against the memory of all tests. */
    public function work(string ...$options): CommandResult
    {
        return parent::work('--memory=1024', ...$options);
    }

    public function run(string $code): mixed
    {
        $this->write('storage/script.php', "<?php {$code};\nreturn null;");

        return $this->boot([], ['script.php'], static function (Application $app): mixed {
            $app->make(ConsoleKernel::class)->bootstrap();
            $script = static function () use ($app): mixed {
                $result = require $app->basePath('storage/script.php');
                unlink($app->basePath('storage/script.php'));

                return $result;
            };

            return json_decode(json_encode($script(), JSON_THROW_ON_ERROR), true);
        });
    }

    public function serve(): Closure
    {
        return fn(string $method, string $path, array $headers, string $content): array => $this->boot(
            ['APP_RUNNING_IN_CONSOLE' => 'false'],
            [],
            static function (Application $laravel) use ($method, $path, $headers, $content): array {
                $kernel = $laravel->make(HttpKernel::class);
                $response = $kernel->handle($request = self::request($method, $path, $headers, $content));
                $kernel->terminate($request, $response);
                $lines = explode("\r\n", trim((string) $response->headers));

                return [$response->getStatusCode(), $lines, $response->getContent()];
            },
        );
    }

    public function php(string ...$arguments): never
    {
        throw new LogicException('A test that needs a process belongs in tests/e2e.');
    }

    private function boot(array $env, array $argv, Closure $work): mixed
    {
        if (self::$current !== $this || $this->phpOptions !== []) {
            throw new LogicException('A test that needs two applications, or options for PHP, belongs in tests/e2e.');
        }
        $state = new ProcessState(Process::environment([...$this->processEnv, ...$env]), $argv);
        $laravel = require "{$this->path}/bootstrap/app.php";
        $this->booted && $laravel->booted($this->booted);
        try {
            return $work($laravel);
        } finally {
            $state->restore($laravel);
        }
    }

    private static function request(string $method, string $path, array $headers, string $content): Request
    {
        $server = ['HTTP_HOST' => '127.0.0.1', 'HTTP_ACCEPT' => ''];
        foreach ($headers as $header) {
            [$name, $value] = explode(':', $header, 2);
            $server['HTTP_' . strtr(strtoupper($name), '-', '_')] = trim($value);
        }
        parse_str($content, $fields);
        parse_str(str_replace('; ', '&', $server['HTTP_COOKIE']), $cookies);

        return Request::create($path, $method, $fields, $cookies, server: $server, content: $content);
    }
}
