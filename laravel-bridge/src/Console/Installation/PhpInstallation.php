<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Installation;

use Illuminate\Support\Arr;
use Illuminate\Support\Facades\File;
use Throwable;

/** Where this PHP keeps its extensions, and the files that must name ours. */
final readonly class PhpInstallation
{
    private const LINE = 'extension=queen_monitor';

    /** @param list<string> $iniFiles Those that still lack the line. */
    private function __construct(
        private string $module,
        private array $iniFiles,
    ) {}

    public static function ofThisPhp(): self
    {
        $scanned = getenv('PHP_INI_SCAN_DIR');
        $folder = Arr::last(array_filter(explode(
            PATH_SEPARATOR,
            $scanned === false ? self::builtIn(PHP_CONFIG_FILE_SCAN_DIR) : $scanned,
        )));
        $main = php_ini_loaded_file() ?: self::builtIn(PHP_CONFIG_FILE_PATH) . '/php.ini';
        $mains = $folder === null ? [$main => null] : [$main => (string) $folder];
        // Debian gives the command line and each web server a php.ini and a conf.d of their own.
        if (str_ends_with((string) $folder, '/cli/conf.d')) {
            $folders = glob(dirname((string) $folder, 2) . '/*/conf.d') ?: [];
            $mains = array_combine(
                array_map(static fn(string $one): string => dirname($one) . '/php.ini', $folders),
                $folders,
            );
        }

        $iniFiles = [];
        foreach ($mains as $ini => $extras) {
            $read = [$ini, ...($extras === null ? [] : (glob("{$extras}/*.ini") ?: []))];
            if (array_filter($read, self::loadsTheExtension(...)) === []) {
                $iniFiles[] = $extras === null ? $ini : "{$extras}/queen_monitor.ini";
            }
        }

        return new self(rtrim(self::builtIn((string) ini_get('extension_dir')), '/') . '/queen_monitor.so', $iniFiles);
    }

    /** @return list<string> */
    public function changes(): array
    {
        return [
            (is_file($this->module) ? 'Replace ' : 'Create ') . $this->module,
            ...array_map(static fn(string $file): string => 'Add ' . self::LINE . " to {$file}", $this->iniFiles),
        ];
    }

    public function firstLockedPath(): ?string
    {
        foreach ([dirname($this->module), ...$this->iniFiles] as $path) {
            while (!file_exists($path)) {
                $path = dirname($path);
            }
            if (!is_writable($path)) {
                return $path;
            }
        }

        return null;
    }

    /** What `install()` does. Running Artisan itself as root would leave files that the workers cannot write. */
    public function lineForRoot(string $module): string
    {
        $quoted = static fn(string ...$paths): string => implode(' ', array_map(escapeshellarg(...), $paths));
        $steps = [
            'sudo mkdir -p ' . $quoted(...$this->folders()),
            'sudo install -m 644 ' . $quoted($module, $this->module),
        ];
        if ($this->iniFiles !== []) {
            $steps[] = "printf '\\n" . self::LINE . "\\n' | sudo tee -a " . $quoted(...$this->iniFiles);
        }

        return implode(' && ', $steps);
    }

    /** @throws CannotInstall */
    public function install(string $module): void
    {
        $draft = "{$this->module}.new";
        $before = array_map(static fn(string $file): ?string => is_file($file)
            ? File::get($file)
            : null, $this->iniFiles);
        try {
            foreach ($this->folders() as $folder) {
                File::ensureDirectoryExists($folder);
            }
            copy($module, $draft);
            chmod($draft, 0o644);
            foreach ($this->iniFiles as $file) {
                File::append($file, "\n" . self::LINE . "\n");
            }
            // Renamed into place, because running workers have the old file mapped.
            rename($draft, $this->module);
        } catch (Throwable $fault) {
            File::delete($draft);
            foreach (array_filter($this->iniFiles, is_file(...)) as $at => $file) {
                $before[$at] === null ? File::delete($file) : File::put($file, $before[$at]);
            }

            throw new CannotInstall("The extension could not be installed ({$fault->getMessage()}).");
        }
    }

    /** @return list<string> */
    private function folders(): array
    {
        return array_values(array_unique(array_map(dirname(...), [$this->module, ...$this->iniFiles])));
    }

    /** conda moves a built PHP by writing its paths over longer ones and padding with NUL. PHP reads up to the first. */
    private static function builtIn(string $path): string
    {
        return explode("\0", $path)[0];
    }

    private static function loadsTheExtension(string $file): bool
    {
        return (
            is_file($file)
            && is_readable($file)
            && preg_match('/^\s*extension\s*=.*queen_monitor/m', File::get($file)) === 1
        );
    }
}
