<?php

declare(strict_types=1);

namespace QueenMonitor\Counting;

use DirectoryIterator;

/** A worker can outlive its release folder, and a class that it has not loaded by then is gone. */
final class WorkerClasses
{
    /** The folders whose code runs inside a job or between jobs. */
    private const FOLDERS = ['Counting', 'Failures', 'Native', 'Settings', 'Tags'];

    public static function load(): void
    {
        foreach (self::FOLDERS as $folder) {
            foreach (new DirectoryIterator(dirname(__DIR__) . "/{$folder}") as $file) {
                $name = $file->getBasename('.php');
                if ($file->getExtension() === 'php' && !str_ends_with($name, 'Command')) {
                    // @mago-expect analysis:unused-statement
                    class_exists("QueenMonitor\\{$folder}\\{$name}");
                }
            }
        }
    }
}
