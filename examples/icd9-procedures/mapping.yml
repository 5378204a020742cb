# CMS's ICD-9-CM procedure titles, short or long. A line is a code, spaces and the title.
procedures:
  - files: CMS32_DESC_*_SG.txt
    names: [line]
    columns:
      # If your cases write 47.01 for 4701, use: regexp_replace(split_part(line, ' ', 1), '^(..)', '\1.')
      procedure_code: split_part(line, ' ', 1)
      procedure_description: regexp_replace(line, '^\S+\s+', '')
