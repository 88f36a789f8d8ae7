<?php

declare(strict_types=1);

namespace Tests\Support;

use Closure;
use RuntimeException;

/** A real Laravel application of a test's own, copied from one that bin/new-app made. */
class App
{
    /** By the name of the build. */
    private static array $templates = [];

    public readonly string $path;

    /** Variables for the processes themselves, as a container sets them; `env()` writes to .env. */
    public array $processEnv = [];

    /** Arguments for PHP itself, such as `-n`. */
    public array $phpOptions = [];

    public string $binary = PHP_BINARY;

    /** Whether its processes share compiled scripts, which halves the cost of a boot. The benchmarks leave it off. */
    public bool $sharesCompiledScripts = false;

    public function __construct(array $env = [], Build $build = Build::Current)
    {
        $this->path = Testbed::folder();
        $this->processEnv = $build->extensionEnv();
        Process::run([
            'cp',
            '-a',
            (self::$templates[$build->name] ??= self::template($build)) . '/.',
            $this->path,
        ])->succeeded();
        $this->env($env);
    }

    /** Runs it from now on with PHP 8.4, which has pdo_mysql and phpredis. */
    public function withMoreClients(): self
    {
        return $this->withPhp('8.4')->env(['REDIS_CLIENT' => 'phpredis']);
    }

    /** Runs it from now on with another of the test bed's PHPs, which lie side by side. */
    public function withPhp(string $version): self
    {
        $prefix = dirname(PHP_BINARY, 3) . "/php-{$version}";
        $this->binary = "{$prefix}/bin/php";
        $this->processEnv['PHP_INI_SCAN_DIR'] = "{$prefix}/etc:" . dirname(Testbed::module($version)) . '/ini';

        return $this;
    }

    /** Sets variables in .env; null removes one. */
    public function env(array $variables): self
    {
        $lines = file_get_contents("{$this->path}/.env");
        foreach ($variables as $name => $value) {
            $lines = preg_replace("/^{$name}=.*\\n/m", '', $lines);
            $lines .= $value === null ? '' : "{$name}=\"" . addcslashes((string) $value, '"\\$') . "\"\n";
        }

        return $this->write('.env', $lines);
    }

    public function write(string $file, string $content): self
    {
        is_dir(dirname("{$this->path}/{$file}")) || mkdir(dirname("{$this->path}/{$file}"), 0o755, true);
        file_put_contents("{$this->path}/{$file}", $content);

        return $this;
    }

    /** Sets top-level keys of a config file, and keeps the others that it has. */
    public function configure(string $file, array $values): self
    {
        $earlier = "{$file}.before-" . bin2hex(random_bytes(4));

        return $this->write("config/{$earlier}", $this->read("config/{$file}.php") ?: '<?php return [];')->write(
            "config/{$file}.php",
            '<?php return ' . var_export($values, true) . " + require __DIR__ . '/{$earlier}';",
        );
    }

    /** Empty if there is no such file. */
    public function read(string $file): string
    {
        return is_file("{$this->path}/{$file}") ? file_get_contents("{$this->path}/{$file}") : '';
    }

    public function log(): string
    {
        return $this->read('storage/logs/laravel.log');
    }

    /** Starts PHP in the application's folder, without waiting. */
    public function php(string ...$arguments): Process
    {
        return new Process([...$this->interpreter(), ...$arguments], $this->path, $this->environment());
    }

    /** Starts an Artisan command, without waiting. */
    public function start(string ...$arguments): Process
    {
        return $this->php('artisan', ...$arguments);
    }

    /** Runs an Artisan command to its end, whatever its exit code. */
    public function artisan(string ...$arguments): Result
    {
        return $this->start(...$arguments)->wait();
    }

    /** The decoded output of a command that must succeed; `--json` is added. */
    public function json(string ...$arguments): array
    {
        return json_decode(
            $this->artisan(...$arguments, ...['--json'])->succeeded()->output(),
            true,
            flags: JSON_THROW_ON_ERROR,
        );
    }

    /** A worker, until its queue is empty or it dies. */
    public function work(string ...$options): Result
    {
        return $this->artisan('queue:work', '--stop-when-empty', '--sleep=0', ...$options);
    }

    /** Runs statements inside the booted application, and gives what they `return`, through JSON. */
    public function run(string $code): mixed
    {
        $script = 'storage/script-' . bin2hex(random_bytes(4)) . '.php';
        $this->write($script, <<<PHP
            <?php
            require __DIR__ . '/../vendor/autoload.php';
            \$app = require __DIR__ . '/../bootstrap/app.php';
            \$app->make(Illuminate\\Contracts\\Console\\Kernel::class)->bootstrap();
            file_put_contents(__FILE__, json_encode((function () use (\$app) { {$code}; })(), JSON_THROW_ON_ERROR));
            PHP);
        $process = $this->php($script)->wait()->succeeded();
        $result = $this->read($script);
        unlink("{$this->path}/{$script}");

        return str_starts_with($result, '<?php')
            ? throw new RuntimeException($process->text())
            : json_decode($result, true);
    }

    /** Serves the application on loopback until the test ends, and gives the site for a `Visitor`. */
    public function serve(): string|Closure
    {
        return Process::serve(
            $this->interpreter(),
            ['-t', 'public', 'public/index.php'],
            $this->path,
            $this->environment(),
        );
    }

    /** The outcomes of `queen:jobs` by class, without the zeros. */
    public function outcomes(string ...$options): array
    {
        $outcomes = array_flip(['processed', 'released', 'retried', 'failed', 'timed_out', 'crashed']);
        $classes = array_column($this->json('queen:jobs', ...$options)['classes'], null, 'class');
        ksort($classes);

        return array_map(static fn($class) => array_filter(array_intersect_key($class, $outcomes)), $classes);
    }

    private function interpreter(): array
    {
        return [$this->binary, ...$this->phpOptions];
    }

    /** A compiled script is bound to the functions that PHP had, so only the usual PHP shares them. */
    private function environment(): array
    {
        $isUsual = $this->binary === PHP_BINARY && $this->phpOptions === [];

        return $this->processEnv + ($this->sharesCompiledScripts && $isUsual ? Testbed::sharingCompiledScripts() : []);
    }

    /** Composer's link to the package is relative, which holds for copies at the same depth. */
    private static function template(Build $build): string
    {
        $folder = Testbed::folder();
        Process::run([$build->root() . '/bin/new-app', $folder], seconds: 1800)->succeeded();
        Process::run(['cp', '-r', dirname(__DIR__) . '/fixtures/app', $folder])->succeeded();

        return $folder;
    }
}
